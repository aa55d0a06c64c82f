// A write to a lane past the sixteenth stays, and with it the read of src[40].
// env: vulkan1.3
// flags: -O
// flags: -Os
// flags: -O --verify
// keep: OpAccessChain .* %u?int_40$
#version 460
#extension GL_EXT_long_vector : require
layout(binding = 0) buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    vector<uint, 20> v = vector<uint, 20>(src[0]);
    v[17] = src[40];
    v = v + v;
    dst[0] = v[17];
}
