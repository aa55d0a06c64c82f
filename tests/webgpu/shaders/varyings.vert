// Every kind of interface that WebGPU lacks, and the draw parameters.
#version 460
layout(location = 0) in mat3x4 attributes;
layout(binding = 0) uniform Camera { mat4 transform; float weights[3]; mat2 skew; };
layout(binding = 3) buffer Offsets { vec4 offsets[]; };
layout(location = 0) out Surface {
    vec2 uv[2];
    mat2 basis;
    flat int layer;
} surface;
layout(location = 5, component = 0) out vec2 low;
layout(location = 5, component = 3) out float high;

void main() {
    for (int i = 0; i < 2; i++)
        surface.uv[i] = attributes[1 + i].xy * weights[i + gl_DrawID];
    surface.basis = skew * attributes[2].z;
    surface.layer = gl_VertexIndex / 3 + gl_BaseVertex;
    low = offsets[gl_VertexIndex].xy;
    high = attributes[2].w;
    gl_Position = transform * attributes[0];
}
