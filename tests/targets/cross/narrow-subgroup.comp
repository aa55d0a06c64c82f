// hlsl warns: OpGroupNonUniformIAdd, in function 'main'; it needs Shader Model 6.0
// hlsl warns: 16-bit integers
// glsl warns: OpGroupNonUniformIAdd
// essl warns: 16-bit integers
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(binding = 0) buffer Sum { uint sum; };

void main() { sum = subgroupAdd(uint(uint16_t(sum))); }
