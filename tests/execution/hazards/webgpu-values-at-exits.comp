// After -O, phis take values from a break, two continues and a return out of two loops.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
// expect: dst[0..2] = 1124 23 99
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };

uint first_pair_above(uint limit) {
    for (uint i = 0u; i < src[4]; i++)
        for (uint j = 0u; j < src[4]; j++)
            if (src[i] * src[j] > limit) return i * 10u + j;
    return 99u;
}

void main() {
    uint total = 1u, i = 0u;
    do {
        total += src[i];
        if (total % 3u == 0u) continue;
        total *= 2u;
        if (total > src[60]) { total += 1000u; break; }
        if (total % 5u == 0u) continue;
        total++;
    } while (++i < src[9]);
    dst[0] = total;
    dst[1] = first_pair_above(src[5]);
    dst[2] = first_pair_above(src[9]);
}
