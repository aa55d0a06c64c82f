// Square row-major matrices: the buffer with plain loads stays as it is, and the others cannot.
#version 450
layout(local_size_x = 4) in;
struct Bone { mat4 pose; vec4 weight; };
layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 1, row_major) uniform Uniforms { mat4 single; mat4 several[2]; };
layout(binding = 2, row_major) buffer Bones { Bone bone; mat4 written[4]; };
layout(binding = 3, row_major) uniform Table { mat4 picked; } tables[3];
layout(push_constant, row_major) uniform Constants { mat2 nested[2][2]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    Bone copy = bone;
    results[3 * i] = single[2] + tables[1].picked[i];
    results[3 * i + 1] = several[i % 2] * copy.weight;
    results[3 * i + 2] = copy.pose[i] + several[1][2][i] + nested[i % 2][1][0].y;
    written[i] = single * float(i);
}
