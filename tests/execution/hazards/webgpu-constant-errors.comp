// Code that never runs holds constant and override expressions that WGSL refuses.
// Without -O, only the overrides do.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
// expect: dst[0..1] = 2684354560 1
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(constant_id = 0) const int ZERO = 0;
layout(constant_id = 1) const int WIDE = 40;
layout(constant_id = 2) const float HUGE = 3e38;

uint troubles(int zero, int wide, float huge) {
    uint x = src[1], row[3] = uint[](src[1], src[2], src[3]);
    float y = float(x);
    uvec3 lanes = uvec3(x);
    return x / zero + x % zero + (x >> wide) + ((wide + 1) << 30) + row[wide] + lanes[wide] +
           dst[zero - 1] + bitfieldExtract(x, wide - 20, 20) + clamp(int(x), wide, zero) +
           packHalf2x16(vec2(huge)) +
           uint(huge * huge + log(float(zero)) + sqrt(-huge) + ldexp(y, wide * 8) +
                smoothstep(huge, huge, y) + normalize(vec2(zero)).x);
}

void main() {
    dst[0] = WIDE << 26;
    dst[1] = uint(float(src[7]) < 3.402823466e38);
    if (src[2] == 0u) {
        dst[2] = troubles(0, 40, 3e38) + src[1] / ZERO + (src[1] << WIDE) + uint(HUGE * HUGE);
    }
}
