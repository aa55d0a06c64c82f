#include "passes/target/target_options.h"

#include <string.h>

static uint32_t bit_of_name(const char *names, const char *name, size_t length) {
    for (uint32_t bit = 1; *names; bit <<= 1) {
        size_t known_length = strcspn(names, ",");
        if (known_length == length && !strncmp(names, name, length))
            return bit;
        names += known_length;
        names += strspn(names, ", ");
    }
    return 0;
}

uint32_t names_to_bits(const char *names, const char *list) {
    for (uint32_t bits = 0;; list++) {
        size_t length = strcspn(list, ",");
        uint32_t bit = bit_of_name(names, list, length);
        if (!bit)
            return 0;
        bits |= bit;
        list += length;
        if (!*list)
            return bits;
    }
}
