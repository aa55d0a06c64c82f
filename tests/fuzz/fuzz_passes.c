// No pass may trip on a module that the verifier has let through.
#include "tests/fuzz/libfuzzer.h"
#include "tests/fuzz/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    hone_result_destroy(run_trial(data, size, "--validate=none"));
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return mutate_trial(data, size, capacity, seed);
}
