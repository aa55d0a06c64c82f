// The records of a buffer keep a layout that SPIRV-Cross can write.
// flags: -Os
// consumer: glsl essl hlsl msl
// expect: dst[0..1] = 14 27
#version 450
layout(local_size_x = 1) in;
struct Particle { uvec4 place; uint age; uint kind; uint seed; uint flags; };
layout(set = 0, binding = 0) readonly buffer Src { Particle particles[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };

void main() {
    dst[0] = particles[1].seed;
    dst[1] = particles[dst[5] + 2u].seed + 5u;
}
