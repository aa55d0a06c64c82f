// Optimizes standard input to standard output. It is built as C and as C++.
#include <hone.h>
#include <stdio.h>

int main(void) {
    static uint32_t input[1 << 16];
    size_t count = fread(input, sizeof *input, sizeof input / sizeof *input, stdin);
    hone_optimizer *optimizer = hone_optimizer_create();
    hone_optimizer_add_flag(optimizer, "-O");
    hone_result *result = hone_optimizer_run(optimizer, input, count);
    const uint32_t *words = hone_result_words(result, &count);
    bool written = words && fwrite(words, sizeof *words, count, stdout) == count;
    hone_result_destroy(result);
    hone_optimizer_destroy(optimizer);
    return written ? 0 : 1;
}
