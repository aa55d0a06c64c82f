// essl warns: the storage format Rg8
// essl warns: images of Rgba8 that are both read and written
// hlsl warns: barriers in control flow that may diverge
// hlsl warns: two resources in the register u2
#version 450
layout(local_size_x = 8) in;
layout(binding = 0, rgba8) uniform image2D picture;
layout(binding = 1, rg8) writeonly uniform image2D flows[2];
layout(binding = 2) buffer Count { uint count; };

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (place.x > count) return;
    barrier();
    imageStore(picture, place, imageLoad(picture, place) * 0.5);
    imageStore(flows[1], place, vec4(0.5));
}
