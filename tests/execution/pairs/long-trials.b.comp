// Most trials return at once, and those that reach the multiplication are long.
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) writeonly buffer D { float d[]; };
layout(push_constant) uniform P { uint rows, columns, batches, depth; } p;
shared float row[256];
void main() {
    uint t = gl_LocalInvocationID.x;
    if (any(greaterThanEqual(gl_WorkGroupID, uvec3(p.rows, p.columns, p.batches)))) return;
    float sum = 0;
    for (uint k = 0; k < p.depth; k += 256) {
        for (uint i = t; i < 256; i += 128) row[i] = a[k + i];
        barrier();
        for (uint i = 0; i < 256; i++) sum += row[i] + a[t * p.depth + k + i];
        barrier();
    }
    d[t] = sum;
}
