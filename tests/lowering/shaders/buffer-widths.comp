// Numbers of every width, tightly packed, with neighbours written by different invocations.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;

struct Mixed { uint8_t a; int16_t b; i8vec3 c; float16_t d; u16vec3 e; };

layout(std430, binding = 0) readonly buffer Source {
    Mixed mixed[4];
    f16mat3 halves;
    dvec3 doubles;
    int64_t wide[4];
    int8_t bytes[7];
} source;
layout(std430, binding = 1) writeonly buffer Target {
    Mixed mixed[4];
    layout(row_major) f16mat3 halves;
    dvec3 doubles;
    u64vec2 wide[4];
    uint8_t bytes[5];
    u8vec2 pairs[4];
    u8vec4 quads[4];
    int16_t shorts[11];
    int sums[4];
} target;

void main() {
    uint i = gl_LocalInvocationIndex;
    target.mixed[i] = source.mixed[3u - i];
    target.wide[i] = u64vec2(source.wide[i], source.wide[0] >> 7);
    target.bytes[i + 1u] = uint8_t(source.bytes[i + 2u]);
    target.pairs[i] = u8vec2(source.mixed[i].c.zy);
    target.quads[i] = u8vec4(source.mixed[i].c, source.mixed[1].a);
    target.shorts[2u * i + 1u] = source.mixed[i].b;
    target.sums[i] = int(source.bytes[i]) + int(source.mixed[0].e[i % 3u]);
    if (i == 0u) {
        target.halves = source.halves;
        target.doubles = source.doubles.zxy;
    }
}
