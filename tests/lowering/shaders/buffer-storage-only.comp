// Narrow numbers that may only be loaded, stored and converted.
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 2) in;

layout(std140, binding = 0) uniform Source { float16_t h; i16vec3 s; f16vec4 v; uint16_t u[2]; } source;
layout(std430, binding = 1) buffer Target {
    float16_t h[2];
    f16vec3 v[2];
    i8vec3 b[2];
    int sums[2];
    uint16_t rest[];
} target;

void main() {
    uint i = gl_LocalInvocationIndex;
    target.h[i] = float16_t(float(source.h) + float(i));
    target.v[i] = f16vec3(vec4(source.v).wzy);
    target.sums[i] = ivec3(source.s)[i] + int(uint(source.u[i])) + ivec3(target.b[i]).z;
    target.b[i] = i8vec3(ivec3(source.s) & 63);
    if (i < target.rest.length())
        target.rest[i] = source.u[1u - i];
}
