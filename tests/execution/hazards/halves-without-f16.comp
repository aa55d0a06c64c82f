// Each step rounds as a half does, denormals stay, and a store leaves its neighbour alone.
// flags: --widen-halves
// flags: -O --target=webgpu
// expect: dst[0..7] = 2048 2052 12288 1140867072 1157645312 4 15360 1207959552
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) readonly buffer Src { uint first; f16vec2 tiny; uint src[]; };
layout(binding = 1) buffer Dst { uint dst[6]; float16_t halves[4]; };

struct Pair { float16_t scale; f16vec3 lanes; };
shared float16_t kept[2];
f16vec2 bias = f16vec2(1.0hf, 3.0hf);

Pair twice(Pair pair) { return Pair(pair.scale, pair.lanes * pair.scale); }

void main() {
    float16_t two = float16_t(src[0]), large = two * 1024.0hf;
    dst[0] = uint(large + bias.x + bias.x);
    kept[src[1] % 2u] = large + bias.y;
    dst[1] = uint(kept[1]);
    Pair pair = twice(Pair(two, f16vec3(large, two, large + two)));
    dst[2] = uint(pair.lanes.x + pair.lanes.z + pair.lanes.x);
    dst[3] = packFloat2x16(f16vec2(two, two * two));
    f16mat2 scaled = f16mat2(unpackFloat2x16(dst[3]), two, 2.5hf) * two;
    dst[4] = packFloat2x16(f16vec2(scaled[0].x, scaled[1].y));
    dst[5] = packFloat2x16(tiny * pair.lanes.y);
    halves[first] = bias.x;
    halves[first + 3u] = scaled[0].y;
}
