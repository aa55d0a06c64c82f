// Reads shared, global and local memory that nothing has written, then fills the shared memory.
#version 450
layout(local_size_x = 3, local_size_y = 2) in;
layout(binding = 0) buffer Data { uint bits, invocations; } data;

struct Row { uint head; uint cells[5]; };
shared Row rows[3][7];
shared uint few[4];
shared uint single;
uint global;

void main() {
    uint local;
    uint bits = single | global | local;
    for (uint i = 0u; i < 105u; i++)
        bits |= rows[i % 3u][i % 7u].cells[i % 5u] | rows[i % 3u][i % 7u].head | few[i % 4u];
    atomicOr(data.bits, bits);
    atomicAdd(data.invocations, 1u);
    barrier();
    for (uint i = 0u; gl_LocalInvocationIndex == 0u && i < 105u; i++)
        single = few[i % 4u] = rows[i % 3u][i % 7u].head = rows[i % 3u][i % 7u].cells[i % 5u] = ~0u;
}
