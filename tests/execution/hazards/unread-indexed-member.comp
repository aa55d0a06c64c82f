// A member that is only written goes, though its index is not constant and the struct is returned.
// flags: -O
// keep: OpVariable .* Function|OpLoopMerge
// count: 0
// expect: dst[0..0] = 6
#version 460
layout(binding = 0) readonly buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };
struct Result { uint total; uint history[4]; };

Result work() {
    Result result;
    for (uint i = 0u; i < src[9]; i++) result.history[i % 4u] = src[i];
    result.total = src[6];
    return result;
}

void main() { dst[0] = work().total; }
