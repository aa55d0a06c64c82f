// A parameter's Coherent and Volatile outlive inlining, or the wait could read one stale texel for ever.
// keep: Volatile
#version 460
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) uniform uimage2D flags;

void wait_for(coherent volatile uimage2D flag) {
    while (imageLoad(flag, ivec2(0)).x == 0u) {}
}

void main() {
    wait_for(flags);
    imageStore(flags, ivec2(1), uvec4(1));
}
