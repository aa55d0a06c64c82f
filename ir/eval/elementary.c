#include "ir/eval/elementary.h"

#include <math.h>
#include <stddef.h>

#define LN_2 0.69314718055994530942
#define SQRT_HALF 0.70710678118654752440

enum { TERMS = 14 }; // enough for each series on its reduced range

// e^x - 1, for |x| < 0.35.
static double exp_series(double x) {
    double sum = 0;
    for (int n = TERMS; n > 0; n--)
        sum = x * (1 + sum) * (1.0 / n);
    return sum;
}

double own_exp2(double x) {
    if (!(fabs(x) < 1100))
        return isnan(x) ? x : x < 0 ? 0 : INFINITY;
    double whole = floor(x + 0.5);
    return ldexp(1 + exp_series((x - whole) * LN_2), (int)whole);
}

double own_exp(double x) {
    return own_exp2(x / LN_2);
}

static double exp_minus_one(double x) {
    return fabs(x) < 0.35 ? exp_series(x) : own_exp(x) - 1;
}

// x + x^3/3 + x^5/5 and so on, for |x| < 0.2. With `sign` -1, the terms alternate.
static double odd_series(double x, double sign) {
    double sum = 0;
    for (int n = TERMS; n-- > 0;)
        sum = 1.0 / (2 * n + 1) + sign * x * x * sum;
    return x * sum;
}

double own_log2(double x) {
    if (!(x > 0 && isfinite(x)))
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    int exponent;
    double significand = frexp(x, &exponent);
    if (significand < SQRT_HALF) {
        significand *= 2;
        exponent--;
    }
    return exponent + 2 * odd_series((significand - 1) / (significand + 1), 1) / LN_2;
}

double own_log(double x) {
    return own_log2(x) * LN_2;
}

static double log_of_one_plus(double x) {
    return fabs(x) < 0.25 ? 2 * odd_series(x / (2 + x), 1) : own_log(1 + x);
}

double own_pow(double x, double y) {
    return x == 1 || y == 0 ? 1 : own_exp2(y * own_log2(x));
}

// The sine of x and a whole number of quarter turns.
static double turned_sine(double x, double quarters) {
    // 2/pi in pieces, each of whose products with a float is exact.
    static const double pieces[] = {0xA2F9836p-28,  0xE4E4415p-56,  0x29FC275p-84,  0x7D1F534p-112,
                                    0xDDC0DB6p-140, 0x295993Cp-168, 0x439041Fp-196, 0xE5163ABp-224};
    if (!isfinite(x))
        return NAN;
    double rest = 0;
    for (size_t i = 0; i < sizeof pieces / sizeof pieces[0]; i++) {
        double product = x * pieces[i];
        rest += product - 4 * trunc(product / 4);
        double whole = floor(rest + 0.5);
        quarters += whole;
        rest -= whole;
    }
    unsigned quadrant = (unsigned)(int)quarters % 4;
    double angle = rest * (PI / 2);
    double sum = 1;
    for (int n = TERMS + 3 - (int)(quadrant % 2); n > 1; n -= 2)
        sum = 1 - angle * angle * sum * (1.0 / (n * (n - 1)));
    sum *= quadrant % 2 ? 1 : angle;
    return quadrant < 2 ? sum : -sum;
}

double own_sin(double x) {
    return x == 0 ? x : turned_sine(x, 0);
}

double own_cos(double x) {
    return turned_sine(x, 1);
}

double own_atan2(double y, double x) {
    if (isunordered(x, y))
        return NAN;
    double across = fabs(x), up = fabs(y);
    double ratio = up == 0 ? 0 : up == across ? 1 : up < across ? up / across : across / up;
    for (int halvings = 0; halvings < 2; halvings++)
        ratio /= 1 + sqrt(1 + ratio * ratio);
    double angle = 4 * odd_series(ratio, -1);
    angle = up > across ? PI / 2 - angle : angle;
    return copysign(signbit(x) ? PI - angle : angle, y);
}

double own_sinh(double x) {
    return copysign((exp_minus_one(x) - exp_minus_one(-x)) / 2, x);
}

double own_cosh(double x) {
    return (own_exp(x) + own_exp(-x)) / 2;
}

double own_tanh(double x) {
    double below_one = exp_minus_one(-2 * fabs(x));
    return copysign(below_one / (2 + below_one), x);
}

double own_asinh(double x) {
    return isinf(x) ? x : copysign(log_of_one_plus(fabs(x) + x * x / (1 + sqrt(1 + x * x))), x);
}

double own_acosh(double x) {
    return log_of_one_plus(x - 1 + sqrt((x - 1) * (x + 1)));
}

double own_atanh(double x) {
    return copysign((log_of_one_plus(x) - log_of_one_plus(-x)) / 2, x);
}
