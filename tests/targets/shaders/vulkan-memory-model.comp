// naga reads no access that makes memory available or visible.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x = 4) in;
layout(binding = 0) buffer B {
    uint total, data[];
};
shared uint tile[4];
void main() {
    tile[gl_LocalInvocationIndex] = data[gl_LocalInvocationIndex];
    barrier();
    atomicAdd(total, tile[3 - gl_LocalInvocationIndex]);
}
