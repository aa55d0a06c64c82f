// Both buffers have gaps before members, and the second holds structs that are copied whole.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
// expect: dst[0..12] = 0 27 0 0 2 0 10 11 2 0 10 11 51
#version 450
layout(local_size_x = 1) in;
struct Pair { uint one; uvec2 two; };
layout(set = 0, binding = 0) readonly buffer Src {
    layout(offset = 8) uint early;
    layout(offset = 40) uvec2 late;
    layout(offset = 52) uint rest[];
} src;
layout(set = 0, binding = 1, std140) buffer Dst {
    layout(offset = 4) uint first;
    Pair pairs[2];
    uint last;
} dst;

void main() {
    dst.first = src.early + src.late.y + src.rest[1];
    dst.pairs[0] = Pair(src.early, src.late);
    dst.pairs[1] = dst.pairs[0];
    dst.last = src.rest.length();
}
