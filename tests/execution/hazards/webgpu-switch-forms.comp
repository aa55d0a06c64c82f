// Values share the default's label, directly and by falling into it. One case ends in an if that
// both arms leave, and a function in a switch that every case leaves.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
// expect: dst[0..5] = 22 220 31 21 21 41
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };

uint sign_of(uint x) {
    switch (x & 1u) {
    case 0u: return 100u;
    default: return 200u;
    }
}

void main() {
    for (uint i = 0u; i < src[6]; i++) {
        switch (src[i]) {
        case 4u: default: dst[i] = 1u; break;
        case 0u: if (src[1] == 1u) { dst[i] = 2u; break; } else { continue; }
        case 1u: dst[i] = sign_of(i); break;
        }
        switch (src[i]) {
        case 2u: dst[i] += 10u;
        default: dst[i] += 20u; break;
        case 5u: dst[i] += 40u; break;
        }
    }
}
