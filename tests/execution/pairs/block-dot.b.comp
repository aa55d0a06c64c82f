// A dot product over blocks of 256, as quantized kernels have.
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer D { float d[]; };
layout(push_constant) uniform P { uint ncols, rows; } p;
shared float part[32];
void main() {
    uint row = gl_WorkGroupID.x, t = gl_LocalInvocationID.x;
    if (row >= p.rows) return;
    float sum = 0;
    for (uint i = t / 16; i < p.ncols / 256; i += 2)
        for (uint k = 0; k < 16; k++) {
            uint c = i * 256 + t % 16 * 16 + k;
            sum += a[row * p.ncols + c] + b[c];
        }
    part[t] = sum;
    barrier();
    if (t == 0) { for (uint k = 1; k < 32; k++) sum += part[k]; d[row] = sum; }
}
