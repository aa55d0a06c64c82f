// VK_KHR_maintenance9 allows bitCount of 64 bits.
// env: vulkan1.3
// validate: --allow-vulkan-32-bit-bitwise
// tool: glslang-hone
// flags: -O
// keep: OpBitCount
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 1) buffer D { uint64_t a; int n; };
void main() { n = int(bitCount(a)); }
