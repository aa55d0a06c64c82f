// Operations on floats that C libraries get wrong in their last bit, or do by the locale. These
// compute with whole numbers of any length, and round once, as the floating-point environment says.
// With `is_single` the result is a 32-bit float's.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_EXACT_DIGITS = 1200, FLOAT_TEXT_BYTES = 32 };

// x * y + z. With `is_single`, those too are 32-bit floats.
double exact_fma(double x, double y, double z, bool is_single);
double exact_ldexp(double x, int exponent);

// The whole number with these `count` digits, each given by its value, times 10 to the `exponent`;
// in base 16, times 2 to the `exponent`.
double float_from_digits(const unsigned char *digits, size_t count, unsigned base, int exponent,
                         bool is_single);

// Writes what "%.*g" does in the C locale, with a precision from 1 to 17, and returns `text`. A NaN
// has no sign.
char *float_to_text(char text[FLOAT_TEXT_BYTES], double value, int precision);
