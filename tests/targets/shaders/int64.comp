// WebGPU has no 64-bit integers: emulate them, or refuse by name.
// refused: 64-bit numbers, in
#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) buffer B {
    uint64_t x;
};
void main() {
    x = x * x;
}
