// Optimizes standard input to standard output. It is built as C and as C++.
#include <hone.h>
#include <stdio.h>

int main(void) {
    static char input[1 << 18];
    size_t size = fread(input, 1, sizeof input, stdin), count = 0;
    hone_optimizer *optimizer = hone_optimizer_create();
    hone_optimizer_add_flag(optimizer, "-O");
    hone_result *result = hone_optimizer_run_bytes(optimizer, input, size);
    const uint32_t *words = hone_result_words(result, &count);
    bool written = words && fwrite(words, sizeof *words, count, stdout) == count;
    hone_result_destroy(result);
    hone_optimizer_destroy(optimizer);
    return written ? 0 : 1;
}
