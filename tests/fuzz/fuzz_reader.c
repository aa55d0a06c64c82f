// Whatever the reader takes, the writer must give back and the verifier must survive.
#include "ir/binary/reader.h"
#include "ir/binary/writer.h"
#include "ir/validate/structure/verifier.h"
#include "tests/fuzz/libfuzzer.h"
#include "tests/fuzz/mutate.h"

#include <stdlib.h>

typedef struct Input {
    Context context;
    const uint32_t *words;
    size_t count;
} Input;

static void round_trip(void *argument) {
    Input *input = argument;
    Module *module = read_module(&input->context, input->words, input->count);
    Binary written = write_module(module);
    if (written.word_count != input->count ||
        (input->words[0] == SpvMagicNumber &&
         memcmp(written.words, input->words, input->count * sizeof(uint32_t)) != 0))
        abort();
    verify_module(module);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Input input = {.words = (const uint32_t *)data, .count = size / sizeof(uint32_t)};
    context_init(&input.context);
    context_try(&input.context, round_trip, &input);
    context_destroy(&input.context);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    uint64_t random = seed;
    if (!random_below(&random, 3))
        return LLVMFuzzerMutate(data, size, capacity);
    return sizeof(uint32_t) * mutate_module((uint32_t *)data, size / sizeof(uint32_t),
                                            capacity / sizeof(uint32_t), &random);
}
