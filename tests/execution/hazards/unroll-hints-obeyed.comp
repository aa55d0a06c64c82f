// The flag unrolls a loop that -O would leave to the driver.
// flags: -O --obey-unroll-hints
// keep: OpLoopMerge
// count: 0
// expect: dst[0..0] = 2450
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) readonly buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    [[unroll]] for (uint i = 0u; i < 100u; i++) dst[0] += src[i % 50u];
}
