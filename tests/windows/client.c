// client INPUT OUTPUT: optimizes a module through hone.h, as a host that rounds upward.
#include <fenv.h>
#include <hone.h>
#include <stdio.h>

// The library has a function of this name too, and must keep to its own.
int parse_word(void);
int parse_word(void) {
    return 0;
}

int main(int argc, char **argv) {
    static char bytes[1 << 16];
    FILE *input = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!input)
        return 2;
    size_t size = fread(bytes, 1, sizeof bytes, input), count = 0;
    fesetround(FE_UPWARD);
    hone_optimizer *optimizer = hone_optimizer_create();
    if (hone_optimizer_add_flag(optimizer, "--no-such-flag"))
        return 1;
    hone_optimizer_destroy(optimizer);

    optimizer = hone_optimizer_create();
    hone_optimizer_add_flag(optimizer, "-O");
    const uint32_t *words =
        hone_result_words(hone_optimizer_run_bytes(optimizer, bytes, size), &count);
    FILE *output = fopen(argv[2], "wb");
    return !words || !output || fwrite(words, sizeof *words, count, output) != count ||
           fclose(output) || fegetround() != FE_UPWARD;
}
