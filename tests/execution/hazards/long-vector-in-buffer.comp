// A vector of 32 lanes in a buffer.
// env: vulkan1.3
// flags: --decompose-memory-access
// keep: OpStore
#version 460
#extension GL_EXT_long_vector : require
layout(binding = 0) buffer Data { vector<uint, 32> a, b; };

void main() { b = a + a; }
