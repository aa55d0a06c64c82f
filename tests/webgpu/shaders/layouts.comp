// Layouts that WGSL cannot declare, in push constants and in both kinds of buffer.
#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;
struct Pair { float first, second; };
layout(binding = 0) writeonly buffer Results { vec4 results[]; };
layout(binding = 1) uniform Uniforms {
    mat2 turn;
    float weights[4];
    Pair pairs[4];
    layout(row_major) mat2x3 wide;
};
layout(binding = 2, scalar) buffer Packed { float lead; vec3 points[4]; layout(row_major) mat2 flip; };
layout(push_constant) uniform Constants { float scales[4]; mat2 skew; vec3 shift; };

void main() {
    uint i = gl_LocalInvocationIndex;
    Pair pair = pairs[i];
    vec2 v = turn * skew * flip * vec2(pair.first, pair.second);
    results[2 * i] = vec4(v, weights[i], scales[i]);
    results[2 * i + 1] = vec4(wide * v + shift + points[i], lead);
    points[i] = vec3(v, i);
}
