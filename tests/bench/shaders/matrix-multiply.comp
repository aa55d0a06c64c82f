// C = activation(alpha * A * B + beta * C + bias), in tiles that pass through shared memory.
// Each invocation keeps an 8 by 8 block of C in registers.
#version 450
#extension GL_EXT_control_flow_attributes : require

const uint TILE = 128, DEPTH = 8, BLOCK = 8, THREADS = (TILE / BLOCK) * (TILE / BLOCK);
layout(local_size_x = THREADS) in;
layout(constant_id = 0) const uint ACTIVATION = 0; // none, ReLU, GELU

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(binding = 3) readonly buffer Bias { float bias[]; };
layout(push_constant) uniform Shape {
    uint rows, columns, inner;
    float alpha, beta;
} shape;

shared float tileA[DEPTH][TILE + 1];
shared float tileB[DEPTH][TILE + 1];

float readA(uint row, uint k) {
    if (row >= shape.rows || k >= shape.inner)
        return 0.0;
    return a[(gl_WorkGroupID.z * shape.rows + row) * shape.inner + k];
}

float readB(uint k, uint column) {
    if (k >= shape.inner || column >= shape.columns)
        return 0.0;
    return b[(gl_WorkGroupID.z * shape.inner + k) * shape.columns + column];
}

void loadTiles(uvec2 origin, uint start) {
    [[unroll]] for (uint i = 0; i < TILE * DEPTH / THREADS; i++) {
        uint slot = i * THREADS + gl_LocalInvocationIndex;
        tileA[slot % DEPTH][slot / DEPTH] = readA(origin.y + slot / DEPTH, start + slot % DEPTH);
        tileB[slot / TILE][slot % TILE] = readB(start + slot / TILE, origin.x + slot % TILE);
    }
}

void accumulate(uvec2 corner, inout float sums[BLOCK * BLOCK]) {
    [[unroll]] for (uint k = 0; k < DEPTH; k++) {
        float left[BLOCK], right[BLOCK];
        [[unroll]] for (uint i = 0; i < BLOCK; i++) {
            left[i] = tileA[k][corner.y + i];
            right[i] = tileB[k][corner.x + i];
        }
        [[unroll]] for (uint y = 0; y < BLOCK; y++)
            [[unroll]] for (uint x = 0; x < BLOCK; x++)
                sums[y * BLOCK + x] = fma(left[y], right[x], sums[y * BLOCK + x]);
    }
}

float activate(float x) {
    switch (ACTIVATION) {
    case 1: return max(x, 0.0);
    case 2: return 0.5 * x * (1.0 + tanh(0.7978846 * (x + 0.044715 * x * x * x)));
    default: return x;
    }
}

void writeC(uint row, uint column, float sum) {
    if (row >= shape.rows || column >= shape.columns)
        return;
    uint index = (gl_WorkGroupID.z * shape.rows + row) * shape.columns + column;
    c[index] = activate(shape.alpha * sum + shape.beta * c[index] + bias[column]);
}

void main() {
    uvec2 origin = gl_WorkGroupID.xy * TILE;
    uvec2 corner = BLOCK * uvec2(gl_LocalInvocationIndex % (TILE / BLOCK),
                                 gl_LocalInvocationIndex / (TILE / BLOCK));
    float sums[BLOCK * BLOCK];
    [[unroll]] for (uint i = 0; i < BLOCK * BLOCK; i++)
        sums[i] = 0.0;
    for (uint start = 0; start < shape.inner; start += DEPTH) {
        loadTiles(origin, start);
        barrier();
        accumulate(corner, sums);
        barrier();
    }
    [[unroll]] for (uint y = 0; y < BLOCK; y++)
        [[unroll]] for (uint x = 0; x < BLOCK; x++)
            writeC(origin.y + corner.y + y, origin.x + corner.x + x, sums[y * BLOCK + x]);
}
