#include "ir/base/exact.h"

#include "ir/base/bits.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Whole numbers

// Below 10 to the minus this, and above its inverse, lies no double.
enum { DECIMAL_RANGE = 330 };
// A digit takes at most 4 bits. The two terms of an fma lie less far apart than that comes to.
enum { MAX_LIMBS = (MAX_EXACT_DIGITS + DECIMAL_RANGE) * 4 / 32 + 4 };

typedef struct Natural {
    int count; // the last limb is not 0
    uint32_t limbs[MAX_LIMBS];
} Natural;

static uint32_t limb(const Natural *number, int at) {
    return at >= 0 && at < number->count ? number->limbs[at] : 0;
}

static void trim(Natural *number) {
    while (number->count && !number->limbs[number->count - 1])
        number->count--;
}

static int bit_length(const Natural *number) {
    int last = number->count - 1;
    return last < 0 ? 0 : 32 * last + (int)highest_set_bit(number->limbs[last]) + 1;
}

static void assign(Natural *number, uint64_t low, uint64_t high) {
    number->count = 4;
    for (int at = 0; at < 4; at++)
        number->limbs[at] = (uint32_t)((at < 2 ? low : high) >> at % 2 * 32);
    trim(number);
}

static void multiply_add(Natural *number, uint32_t factor, uint32_t term) {
    uint64_t carry = term;
    for (int at = 0; at < number->count; at++, carry >>= 32) {
        carry += (uint64_t)number->limbs[at] * factor;
        number->limbs[at] = (uint32_t)carry;
    }
    if (carry)
        number->limbs[number->count++] = (uint32_t)carry;
}

// Returns the remainder.
static uint32_t divide(Natural *number, uint32_t divisor) {
    uint64_t rest = 0;
    for (int at = number->count; at--; rest %= divisor) {
        rest = rest << 32 | number->limbs[at];
        number->limbs[at] = (uint32_t)(rest / divisor);
    }
    trim(number);
    return (uint32_t)rest;
}

static void shift_left(Natural *number, int bits) {
    if (!number->count)
        return;
    int limbs = bits / 32;
    memmove(number->limbs + limbs, number->limbs, (size_t)number->count * sizeof(uint32_t));
    memset(number->limbs, 0, (size_t)limbs * sizeof(uint32_t));
    number->count += limbs;
    multiply_add(number, 1U << bits % 32, 0);
}

static bool is_less(const Natural *a, const Natural *b) {
    int at = a->count > b->count ? a->count : b->count;
    while (at && limb(a, at) == limb(b, at))
        at--;
    return limb(a, at) < limb(b, at);
}

// `other` is not the greater.
static void add_or_subtract(Natural *number, const Natural *other, bool subtracts) {
    int64_t carry = 0;
    for (int at = 0; at < number->count; at++) {
        carry += number->limbs[at] + (subtracts ? -(int64_t)limb(other, at) : limb(other, at));
        number->limbs[at] = (uint32_t)carry;
        carry = (carry - number->limbs[at]) / ((int64_t)1 << 32);
    }
    number->limbs[number->count++] = (uint32_t)carry;
    trim(number);
}

// The bits from `first` up, which must fit. The lowest is also set if any below it is, which is all
// that a later rounding needs to know of those.
static uint64_t sticky_bits(const Natural *number, int first) {
    if (first <= 0)
        return ((uint64_t)limb(number, 1) << 32 | limb(number, 0)) << -first;
    int at = first / 32, shift = first % 32;
    uint64_t upper = (uint64_t)limb(number, at + 2) << 32 | limb(number, at + 1);
    bool is_inexact = (limb(number, at) & ((1U << shift) - 1)) != 0;
    for (int below = 0; below < at && below < number->count; below++)
        is_inexact |= number->limbs[below] != 0;
    return upper << (32 - shift) | limb(number, at) >> shift | is_inexact;
}

// Floats

enum { LEAST_EXPONENT = -1022, GREATEST_EXPONENT = 1023, SIGNIFICAND_BITS = 53 };

// The magnitude of a finite `value` is what this returns, times 2 to the `*exponent`.
static uint64_t split(double value, int *exponent) {
    uint64_t bits, leading_one = (uint64_t)1 << (SIGNIFICAND_BITS - 1);
    memcpy(&bits, &value, sizeof bits);
    int field = (int)(bits >> (SIGNIFICAND_BITS - 1) & 0x7FF);
    *exponent = (field ? field : 1) - GREATEST_EXPONENT - (SIGNIFICAND_BITS - 1);
    return (bits & (leading_one - 1)) | (field ? leading_one : 0);
}

// number * 2^exponent, which is not 0. The processor rounds, when it converts or overflows.
static double round_to_float(const Natural *number, int exponent, bool is_negative,
                             bool is_single) {
    int lead = is_single ? SIGNIFICAND_BITS - 1 : 61; // where the leading bit is put
    int top = bit_length(number) - 1 + exponent;
    bool is_denormal = top < LEAST_EXPONENT;
    top = is_denormal ? LEAST_EXPONENT : top;
    int64_t bits = (int64_t)sticky_bits(number, top - lead - exponent);
    // A borrowed leading bit makes the conversion round at a denormal's last place.
    int64_t borrowed = (int64_t)is_denormal << lead, sign = is_negative ? -1 : 1;
    double significand = (double)(sign * (bits + borrowed)) - (double)(sign * borrowed);
    double value = copysign(significand, (double)sign) * power_of_two(-lead);
    if (top > GREATEST_EXPONENT)
        value *= 2;
    value *= power_of_two(top > GREATEST_EXPONENT ? GREATEST_EXPONENT : top);
    return is_single ? (float)value : value;
}

double exact_ldexp(double x, int exponent) {
    if (x == 0 || !isfinite(x))
        return x;
    int own_exponent;
    Natural number;
    assign(&number, split(x, &own_exponent), 0);
    return round_to_float(&number, own_exponent + exponent, x < 0, false);
}

// Both have at most 53 bits.
static void assign_product(Natural *product, uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    uint64_t middle = (a >> 32) * b_low + a_low * (b >> 32) + (a_low * b_low >> 32);
    assign(product, a * b, (a >> 32) * (b >> 32) + (middle >> 32));
}

// Whether a double that has been rounded once rounds to the same float as its exact value does.
static bool is_clear_of_ties(double value) {
    enum { SPARE_BITS = 29 };
    int exponent;
    uint64_t spare = split(value, &exponent) & width_mask(SPARE_BITS);
    return fabs(value) >= 0x1p-126 && spare != 1U << (SPARE_BITS - 1);
}

double exact_fma(double x, double y, double z, bool is_single) {
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y))
        return x * y + z;
    if (!isfinite(z))
        return z;
    if (is_single && is_clear_of_ties(x * y + z)) // the product is exact
        return (float)(x * y + z);

    int x_exponent, y_exponent, z_exponent;
    Natural product, term;
    assign_product(&product, split(x, &x_exponent), split(y, &y_exponent));
    assign(&term, split(z, &z_exponent), 0);
    int exponent = x_exponent + y_exponent;
    if (z != 0 && z_exponent < exponent) {
        shift_left(&product, exponent - z_exponent);
        exponent = z_exponent;
    }
    shift_left(&term, z_exponent - exponent);
    bool product_is_negative = (x < 0) != (y < 0), term_leads = is_less(&product, &term);
    Natural *sum = term_leads ? &term : &product;
    add_or_subtract(sum, term_leads ? &product : &term, product_is_negative != (z < 0));
    if (!sum->count)
        return x * y + z; // exact, and with the sign that the rounding gives to 0
    return round_to_float(sum, exponent, term_leads ? z < 0 : product_is_negative, is_single);
}

// Text

double float_from_digits(const unsigned char *digits, size_t count, unsigned base, int exponent,
                         bool is_single) {
    for (; count && !*digits; count--)
        digits++;
    int magnitude = (int)count + exponent;
    if (!count || (base == 10 && magnitude < -DECIMAL_RANGE))
        return 0;
    if (base == 10 && magnitude > DECIMAL_RANGE)
        return INFINITY;
    Natural number;
    assign(&number, 0, 0);
    for (size_t at = 0; at < count; at++)
        multiply_add(&number, base, digits[at]);

    // A power of 10 is one of 5 and one of 2. A division by 5 costs less than 3 bits.
    int fives = base == 10 ? exponent : 0;
    int room = fives < 0 ? 64 - 3 * fives - bit_length(&number) : 0;
    if (room > 0) {
        shift_left(&number, room);
        exponent -= room;
    }
    for (; fives > 0; fives--)
        multiply_add(&number, 5, 0);
    bool is_inexact = false;
    for (; fives < 0; fives++)
        is_inexact |= divide(&number, 5) != 0;
    number.limbs[0] |= is_inexact;
    return round_to_float(&number, exponent, false, is_single);
}

// The first `precision` digits of a value that is not 0, rounded to even, and the power of 10 that
// the first of them stands for.
static uint64_t leading_digits(double value, int precision, int *power) {
    int twos;
    Natural number, limit;
    assign(&number, split(value, &twos), 0);
    shift_left(&number, twos > 0 ? twos : 0);
    for (*power = precision - 1; twos < 0; twos++, --*power)
        multiply_add(&number, 5, 0);

    // Each double so written has 16 digits or more, and gets two more to round by.
    multiply_add(&number, 100, 0);
    *power -= 2;
    uint64_t end = 1;
    for (int digit = 0; digit < precision; digit++)
        end *= 10;
    assign(&limit, end, 0);
    uint32_t dropped = 0;
    bool has_more = false;
    for (; !is_less(&number, &limit); ++*power) {
        has_more |= dropped != 0;
        dropped = divide(&number, 10);
    }
    uint64_t digits = sticky_bits(&number, 0);
    digits += dropped > 5 || (dropped == 5 && (has_more || digits % 2));
    *power += digits == end;
    return digits == end ? end / 10 : digits;
}

char *float_to_text(char text[FLOAT_TEXT_BYTES], double value, int precision) {
    char *out = text;
    if (signbit(value) && !isnan(value))
        *out++ = '-';
    if (value == 0 || !isfinite(value)) {
        strcpy(out, value == 0 ? "0" : isnan(value) ? "nan" : "inf");
        return text;
    }
    int power;
    char digits[FLOAT_TEXT_BYTES];
    int count =
        snprintf(digits, sizeof digits, "%" PRIu64, leading_digits(value, precision, &power));
    while (digits[count - 1] == '0')
        count--;

    bool is_plain = power >= -4 && power < precision;
    int units = is_plain ? power : 0; // the digit that the point follows
    for (int at = units < 0 ? units : 0; at < count || at <= units; at++) {
        if (at == units + 1)
            *out++ = '.';
        *out++ = at < 0 ? '0' : digits[at];
    }
    *out = 0;
    if (!is_plain)
        (void)snprintf(out, sizeof "e-324", "e%+03d", power % 1000);
    return text;
}
