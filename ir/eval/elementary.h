// The elementary functions, from IEEE 754's exactly rounded operations alone. Math libraries differ
// in their last bits, and a folded constant must not. These take the values of 16- and 32-bit
// floats, and are good to about 45 bits.
#pragma once

#define PI 3.14159265358979323846

double own_exp(double x);
double own_exp2(double x);
double own_log(double x);
double own_log2(double x);
double own_pow(double x, double y); // for x >= 0
double own_sin(double x);
double own_cos(double x);
double own_atan2(double y, double x);
double own_sinh(double x);
double own_cosh(double x);
double own_tanh(double x);
double own_asinh(double x);
double own_acosh(double x);
double own_atanh(double x);
