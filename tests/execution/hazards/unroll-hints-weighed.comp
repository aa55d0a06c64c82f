// Of three hinted loops, -O unrolls the short one and the one that frees an array.
// flags: -O
// keep: OpLoopMerge .* Unroll|OpVariable .* Function
// count: 1
// expect: dst[0..2] = 1 28 2450
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) readonly buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    [[unroll]] for (uint i = 0u; i < 2u; i++) dst[0] += src[i];
    uint cells[8];
    [[unroll]] for (uint row = 0u; row < 2u; row++)
        [[unroll]] for (uint column = 0u; column < 4u; column++)
            cells[row * 4u + column] = src[row * 4u + column] * src[1];
    dst[1] = cells[0] + cells[1] + cells[2] + cells[3] + cells[4] + cells[5] + cells[6] + cells[7];
    [[unroll]] for (uint i = 0u; i < 100u; i++) dst[2] += src[i % 50u];
}
