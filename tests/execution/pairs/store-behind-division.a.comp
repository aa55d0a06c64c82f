// The only store is in a loop that small numbers do not enter.
#version 450
layout(binding = 0) buffer D { float d[]; };
layout(push_constant) uniform P { uint n; } p;
void main() { for (uint i = 0; i < p.n / 256; i++) d[i] = d[i] * 3.0; }
