// flags: --webgpu-features=subgroups
// warns: OpGroupNonUniformIAdd
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B {
    uint data[];
};
void main() {
    if (gl_LocalInvocationIndex > 2)
        data[gl_LocalInvocationIndex] = subgroupElect() ? 1 : 2;
}
