// Two bitcasts of a bfloat16 vector may be merged, and --verify agrees.
// env: vulkan1.3
// flags: -O --verify
#version 460
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { bf16vec2 pair; uint word; };

void main() { word = pack32(bfloat16BitsToUintEXT(pair)); }
