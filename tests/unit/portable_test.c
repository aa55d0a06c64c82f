// What stands in for the C library must agree with glibc's, which rounds correctly.
#include "ir/base/bits.h"
#include "ir/base/exact.h"
#include "ir/base/parse.h"
#include "ir/base/sort.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

static uint64_t next_bits(uint64_t *state) {
    return *state = hash_with(*state, 1);
}

// Uniform bits would seldom make a tie, a cancellation or a denormal.
static double awkward_float(uint64_t *state, uint32_t width) {
    uint32_t fraction_bits = width == 32 ? 23 : 52;
    uint64_t bias = width == 32 ? 127 : 1023, fraction = next_bits(state), kind = next_bits(state);
    const uint64_t exponents[] = {0,   bias / 2, bias - fraction_bits, bias, bias, 2 * bias - 2,
                                  kind};
    if (kind >> 8 & 1)
        fraction = (uint64_t)1 << fraction % fraction_bits | (fraction >> 8 & 1);
    if (kind >> 9 & 1)
        fraction = kind >> 10 & 1 ? ~fraction : fraction << (kind >> 32) % 64;
    uint64_t exponent = exponents[(kind >> 16) % COUNT_OF(exponents)] + (kind >> 12 & 3);
    uint64_t bits = exponent << fraction_bits | (fraction & width_mask(fraction_bits));
    return float_from_bits(bits ^ kind >> 63 << (width - 1), width);
}

static bool is_same(double a, double b) {
    return float_to_bits(a, 64) == float_to_bits(b, 64);
}

TEST_EACH(fma_and_ldexp_round_once_in_each_mode, 8) {
    uint32_t width = _i % 2 ? 32 : 64;
    uint64_t state = 1;
    set_rounding((Rounding)(_i / 2));
    for (int trial = 0; trial < 50000; trial++) {
        double x = awkward_float(&state, width), y = awkward_float(&state, width);
        double z = trial % 8 ? awkward_float(&state, width)
                             : float_from_bits(float_to_bits(-x * y, width), width);
        double expected = width == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
        if (!is_same(exact_fma(x, y, z, width == 32), expected))
            ck_abort_msg("fma(%a, %a, %a)", x, y, z);
        int exponent = trial % 2 ? trial % 131 - 65 : trial % 4401 - 2200;
        if (!is_same(exact_ldexp(x, exponent), ldexp(x, exponent)))
            ck_abort_msg("ldexp(%a, %d)", x, exponent);
    }
    set_rounding(ROUND_TO_NEAREST);
}

static void assert_parses(const char *text) {
    double single = 0, wide = 0;
    if (!parse_float(text, true, &single) || !is_same(single, strtof(text, NULL)) ||
        !parse_float(text, false, &wide) || !is_same(wide, strtod(text, NULL)))
        ck_abort_msg("%s gives %a and %a", text, single, wide);
}

TEST_EACH(floats_are_written_and_read_exactly, 2) {
    uint64_t state = 2;
    for (int trial = 0; trial < 1500; trial++) {
        double value = trial % 5 ? awkward_float(&state, _i ? 32 : 64) : trial / 80.0;
        char own[FLOAT_TEXT_BYTES], text[MAX_EXACT_DIGITS];
        int precision = trial % 17 + 1;
        snprintf(text, sizeof text, "%.*g", precision, isnan(value) ? NAN : value);
        ck_assert_str_eq(float_to_text(own, value, precision), text);
        if (!isfinite(value))
            continue;
        assert_parses(text);
        double next = _i ? nextafterf((float)value, 0) : nextafter(value, 0);
        long double tie = ((long double)value + next) / 2;
        snprintf(text, sizeof text, "%.*Le", trial % 2 ? 1100 : trial % 40, tie);
        assert_parses(text);
        snprintf(text, sizeof text, "%La", tie);
        assert_parses(text);
    }
}

TEST(floats_beyond_the_range_become_zero_or_infinite) {
    static const char *const texts[] = {"1e400",      "-1e-400",     "1e1000000", "1e-1000000",
                                        "0x1p100000", "0x1p-100000", "0e999",     "-0",
                                        "2.5e-324",   "1.8e308",     "00.00100"};
    for (size_t at = 0; at < COUNT_OF(texts); at++)
        assert_parses(texts[at]);
}

typedef struct Ranked {
    uint32_t key, place, padding;
} Ranked;

static int compare_keys(const void *a, const void *b) {
    return (int)((const Ranked *)a)->key - (int)((const Ranked *)b)->key;
}

TEST(a_sort_keeps_equal_items_in_order) {
    static Ranked items[20000];
    uint64_t state = 3;
    for (uint32_t count = 0; count < COUNT_OF(items); count += count / 3 + 1) {
        uint64_t sum = 0;
        for (uint32_t at = 0; at < count; at++) {
            items[at] = (Ranked){(uint32_t)(next_bits(&state) % (count % 2 ? 7 : count)), at, 0};
            sum += hash_with(items[at].key, at);
        }
        stable_sort(items, count, sizeof *items, compare_keys);
        for (const Ranked *item = items; item < items + count; item++) {
            sum -= hash_with(item->key, item->place);
            int order = item == items ? -1 : compare_keys(item - 1, item);
            if (order > 0 || (order == 0 && item[-1].place > item->place))
                ck_abort_msg("%u items are out of order", count);
        }
        ck_assert_uint_eq(sum, 0);
    }
}
