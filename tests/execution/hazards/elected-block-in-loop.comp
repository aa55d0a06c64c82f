// Under maximal reconvergence the block before a break stays in the loop, where one runs it at a time.
// expect: dst[0..4] = 0 1 2 3 4
#version 460
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 4) in;
layout(binding = 1) buffer Dst { uint dst[]; };

void main() [[maximally_reconverges]] {
    for (;;) {
        uint seen = atomicAdd(dst[4], 0u);
        if (subgroupElect()) {
            dst[gl_LocalInvocationIndex] = seen;
            atomicAdd(dst[4], 1u);
            break;
        }
    }
}
