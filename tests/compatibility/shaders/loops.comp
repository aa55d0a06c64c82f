#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 4) in;
layout(binding = 0) uniform Settings { uint mode; uint count; uint scale; uint table[4]; } settings;
layout(binding = 1) buffer Data { uint words[]; } data;
layout(constant_id = 100) const int BIAS = 3;

void bump(inout uint value, uint by) { value += by * 8u; }

uint first_above(uint limit) {
    for (uint i = 0u; i < 4u; i++)
        if (settings.table[i] > limit)
            return i;
    return limit / 4u + limit % 16u;
}

void main() {
    uint id = gl_LocalInvocationID.x;
    uint mode = settings.mode & 3u;
    bool odd = (mode & 1u) == 1u;
    uint sums[2] = uint[](0u, 1u);
    uint a = 1u, b = id;
    [[unroll]] for (uint i = 0u; i < 6u; i++) {
        uint swapped = a;
        a = b + settings.scale * 4u;
        b = swapped;
        [[unroll]] for (uint j = 0u; j < (settings.count & 7u); j++) {
            if (odd)
                a += j;
            else if (a > 1000u)
                break;
        }
    }
    uint k = 0u;
    [[unroll]] do {
        switch (mode) {
        case 0u: b += k;
        case 1u: b *= 3u; break;
        case 2u: continue;
        default: bump(sums[k & 1u], b);
        }
    } while (++k < 5u);
    uint rare = a * b + uint(BIAS);
    if (id == 2u)
        sums[0] ^= rare;
    data.words[id] = a + b + sums[0] + sums[1] + first_above(id);
}
