// Tint mishandles an array beside a row-major matrix, when it is copied or asked for its length.
// The struct that is copied has a twin without a layout.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
// expect: dst[0..5] = 0 0 0 0 12 60
#version 450
layout(local_size_x = 1) in;
struct Span { uint first; uint ends[2]; };
layout(set = 0, binding = 0, row_major) readonly buffer Src {
    mat2 turn;
    uint pair[2];
    Span span;
    uint src[];
};
layout(set = 0, binding = 1, row_major) buffer Dst { mat2 unused; uint dst[]; };

void main() {
    uint copy[2] = pair;
    Span spans[2] = Span[](Span(1u, uint[](2u, 3u)), span);
    dst[0] = copy[src[1] & 1u] + spans[0].ends[src[1] & 1u] + spans[1].first;
    dst[1] = dst.length() + uint(turn[0][1] > 1.0);
}
