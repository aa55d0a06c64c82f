// Each result is a constant to the optimizer, but not to glslang. test_folding.py runs it.
#version 450
layout(binding = 0) buffer Results { float results[]; };

uint count = 0;
void put(float v) { results[count++] = v; }
void put(bool v) { put(float(v)); }
void put(uint v) { put(float(v & 0xFFu)); put(float(v >> 8 & 0xFFFu)); put(float(v >> 20)); }
void put(int v) { put(uint(v)); }
void put(vec2 v) { put(v.x); put(v.y); }
void put(vec3 v) { put(v.xy); put(v.z); }
void put(vec4 v) { put(v.xyz); put(v.w); }
void put(mat2 m) { put(m[0]); put(m[1]); }
void put(mat3 m) { put(m[0]); put(m[1]); put(m[2]); }

// x lies between -1 and 1, and y is above 1.
void floats(float x, float y) {
    put(sin(y)); put(cos(y)); put(tan(x)); put(asin(x)); put(acos(x)); put(atan(y));
    put(atan(x, y)); put(atan(y, x)); put(sinh(x)); put(cosh(x)); put(tanh(x)); put(asinh(x));
    put(acosh(y)); put(atanh(x)); put(exp(x)); put(exp2(x)); put(log(y)); put(log2(y));
    put(pow(y, x)); put(sqrt(y)); put(inversesqrt(y)); put(radians(y)); put(degrees(x));
    put(abs(x)); put(sign(x)); put(floor(x * y)); put(ceil(x * y)); put(trunc(x * y));
    put(round(x * y)); put(roundEven(x * y)); put(fract(x)); put(mod(x, y)); put(mod(y, x));
    put(min(x, y)); put(max(x, y)); put(clamp(x, -0.5, 0.5)); put(clamp(y, -0.5, 2.0));
    put(mix(x, y, 0.25)); put(step(x, y)); put(step(y, x)); put(step(x, x));
    put(smoothstep(-1.0, y, x)); put(smoothstep(x, 1.0, y)); put(smoothstep(1.0, y, x));
    put(fma(x, y, x)); put(ldexp(x, 3)); put(x / y); put(x - y); put(int(x * 9.0)); put(uint(y));
    put(x < y); put(x <= x); put(x > y); put(y >= x); put(x == y); put(x != y);
    put(isnan(x)); put(isinf(y)); put(floatBitsToUint(x));
    float whole;
    int exponent;
    put(modf(x * y, whole)); put(whole); put(frexp(y, exponent)); put(exponent);
}

void integers(int a, uint u) {
    put(abs(a)); put(sign(a)); put(min(a, 3)); put(max(a, 3)); put(clamp(a, -4, 4));
    put(min(u, 9u)); put(max(u, 9u)); put(clamp(u, 5u, 99u)); put(a / 3); put(u % 7u);
    put(bitCount(u)); put(findLSB(u)); put(findMSB(u)); put(findMSB(a)); put(bitfieldReverse(u));
    put(bitfieldExtract(a, 1, 4)); put(bitfieldExtract(u, 3, 9)); put(bitfieldInsert(u, 5u, 4, 3));
    put(a >> 2); put(u >> 3); put(u << 5); put(float(a)); put(float(u >> 8));
    uint high, low;
    put(uaddCarry(u, u, high)); put(high); put(usubBorrow(7u, u, high)); put(high);
    umulExtended(u, u, high, low); put(high); put(low);
    put(unpackUnorm4x8(u)); put(unpackSnorm4x8(u)); put(unpackUnorm2x16(u));
    put(unpackSnorm2x16(u));
}

void vectors(vec3 a, vec3 b, vec4 c) {
    put(dot(a, b)); put(cross(a, b)); put(length(a)); put(distance(a, b)); put(normalize(a));
    put(reflect(a, b)); put(faceforward(a, b, c.xyz)); put(faceforward(a, b, -c.xyz));
    put(refract(normalize(a), normalize(b), 0.75)); put(refract(normalize(a), normalize(b), 4.0));
    put(a * c.w); put(any(lessThan(a, b))); put(all(lessThan(a, b))); put(all(equal(a, a)));
    put(packUnorm4x8(c)); put(packUnorm2x16(c.xy)); put(packSnorm2x16(c.zw));
    // Mesa 22 packs a negative low byte wrongly, and unpacks the high half as 0.
    put(packSnorm4x8(vec4(abs(c.xyz), c.w)));
    put(packHalf2x16(a.xy)); put(unpackHalf2x16(packHalf2x16(b.yz)).x);

    mat3 m = mat3(a, b, c.xyz);
    mat2 n = mat2(c);
    put(m * a); put(a * m); put(m * mat3(b, a, a)); put(m * c.w); put(transpose(m));
    put(outerProduct(a, b)); put(determinant(m)); put(determinant(n)); put(inverse(m));
    put(inverse(n)); put(mat2x3(a, b) * c.xy); put(a * mat2x3(a, b));
    put(determinant(mat4(c, c.wzxy, vec4(a, 1), vec4(2, b))));
}

void main() {
    floats(0.625, 2.75);
    floats(-0.3125, 11.5);
    integers(-13, 0xC0DE1238u);
    integers(77, 6u);
    integers(0, 0u);
    vectors(vec3(1, -2, 0.5), vec3(3, 0.25, -1.5), vec4(0.2, -0.6, 1.3, 0.8));
    vectors(vec3(-4, 1, 2), vec3(-0.5, 2, 3), vec4(-1.2, 0.4, 0.9, -0.7));
}
