// One counts atomically, the other with a load and a store that race.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint bin = src[gl_GlobalInvocationID.x] & 15u;
    dst[bin] += 1u;
}
