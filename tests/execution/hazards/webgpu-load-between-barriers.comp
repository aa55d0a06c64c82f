// After -O nothing but a load stands between two barriers, and its index is not uniform.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
// expect: dst[0..0] = 5
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
shared uint cells[4];

void main() {
    uint me = gl_LocalInvocationIndex;
    cells[me] = src[me + 5u];
    barrier();
    uint mine = cells[me];
    barrier();
    dst[me] = mine;
}
