// All are listed at once, each with its place and the flag that helps.
// refused: the built-in PointCoord, in 'gl_PointCoord'
// refused: an unsized array of descriptors, in 'textures'; --split-descriptor-arrays=length=N
// refused: the execution mode EarlyFragmentTests
// refused: many-obstacles.frag:18
// refused: image atomics
// refused: 8- and 16-bit integers
#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 o;
layout(early_fragment_tests) in;
layout(binding = 0) uniform sampler2D textures[];
layout(binding = 1, r32ui) uniform uimage2D heads;
void main() {
    o = texture(textures[i.x], gl_PointCoord);
    imageAtomicAdd(heads, i.xy, 1u);
    o.x = float(int16_t(o.y));
}
