// WebGPU has no long vector, and the error says so.
// env: vulkan1.3
// flags: --target=webgpu
// refusal: [Vv]ector
#version 460
#extension GL_EXT_long_vector : require
layout(binding = 0) buffer Data { vector<uint, 32> a, b; };

void main() { b = a + a; }
