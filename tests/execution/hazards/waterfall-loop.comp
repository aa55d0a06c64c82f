// The sample stays in the waterfall loop, where the index of its descriptor is uniform.
// in-loop: OpImageSampleExplicitLod
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };
layout(binding = 2) uniform sampler2D textures[8];

void main() [[maximally_reconverges]] {
    uint mine = src[gl_LocalInvocationIndex] & 7u;
    vec4 color;
    for (;;) {
        uint first = subgroupBroadcastFirst(mine);
        if (first == mine) {
            color = textureLod(textures[first], vec2(0.5), 0.0);
            break;
        }
    }
    dst[gl_LocalInvocationIndex] = floatBitsToUint(color.x);
}
