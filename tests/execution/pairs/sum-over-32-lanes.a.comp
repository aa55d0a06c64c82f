// One sums over 32 lanes, the other stores 12345.
#version 460
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint x = src[gl_GlobalInvocationID.x];
    for (uint k = 16u; k > 0u; k >>= 1) x += subgroupShuffleXor(x, k);
    dst[gl_GlobalInvocationID.x] = x;
}
