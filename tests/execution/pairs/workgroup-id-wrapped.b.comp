// One wraps the workgroup id at 4.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint group = gl_WorkGroupID.x & 3u;
    dst[group * 64u + gl_LocalInvocationIndex] = group;
}
