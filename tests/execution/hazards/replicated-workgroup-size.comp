// A workgroup size that is a replicated composite is reflected.
// flags: -O
// reflect: "workgroup_size":\[4,4,4\]
#version 460
#pragma use_replicated_composites
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 1) buffer Dst { uint dst[]; };
void main() { dst[gl_LocalInvocationIndex] = gl_WorkGroupSize[dst[99]]; }
