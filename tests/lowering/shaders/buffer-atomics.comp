// Signed and unsigned atomics in an array of buffers, between barriers that order buffers.
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 4) in;

struct Counters { int low; uint high; int sums[3]; };
layout(std430, binding = 0) coherent buffer Data { uint pick; Counters counters; int seen[4]; } data[2];

void main() {
    uint i = gl_LocalInvocationIndex, b = data[0].pick & 1u;
    atomicMin(data[b].counters.low, -int(i));
    atomicMax(data[b].counters.high, i << 30);
    atomicAdd(data[1u - b].counters.sums[i % 3u], bitCount(i) - 2);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer,
                   gl_SemanticsAcquireRelease);
    int low = atomicLoad(data[b].counters.low, gl_ScopeDevice, 0, 0);
    atomicCompSwap(data[0].seen[i], data[0].seen[i], low);
    if (i == 0u)
        data[1].seen[0] = 1;
}
