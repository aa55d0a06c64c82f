// Matrices, nested arrays and an atomic in shared memory, sized by specialization constants and
// used from helpers.
#version 450
layout(local_size_x_id = 0, local_size_x = 2, local_size_y = 2) in;
layout(constant_id = 1) const uint ROWS = 3u;

struct Cell { mat2x3 m; float weights[5]; uint hits; };
shared Cell cells[ROWS][2];
shared mat3 many[12];
shared mat2 one;
shared uint total;
layout(std430, binding = 0) buffer Data { mat3 seed; mat3 result; vec3 column; uint total; } data;

float scale = 2.0;
int calls;

void fill(uint i) {
    calls++;
    many[i] = data.seed * scale;
    cells[0][i & 1u].m[1] = many[i][2];
}

Cell pick(uint i) {
    scale += 1.0;
    return cells[0][i];
}

void main() {
    calls = 0;
    if (gl_LocalInvocationIndex == 0u) {
        total = 0u;
        one = mat2(data.seed);
        for (uint i = 0u; i < 12u; i++)
            fill(i);
    }
    barrier();
    atomicAdd(total, 1u);
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        mat3 copy[12] = many;
        copy[1][1].xy = one[1];
        many = copy;
        data.result = many[1];
        data.column = pick(1u).m[1] * scale;
        data.total = total + uint(calls);
    }
}
