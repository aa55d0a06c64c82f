// Devices differ on packing an infinity or a denormal, so neither is folded.
// keep: PackHalf2x16
#version 460
layout(binding = 1) buffer Dst { uint dst[]; };

uint pack(vec2 v) { return packHalf2x16(v); }

void main() { dst[0] = pack(vec2(1e6, 1e-6)); }
