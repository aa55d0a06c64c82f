// naga computes a modulo in floats, and fails on vectors.
#version 450
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 o;
layout(location = 1) out ivec4 s;
void main() {
    s = i % ivec4(3, -7, 1000003, -2);
    o = vec4(0);
}
