// Structs that are both in a buffer and in a local variable, which glslang gives two types each.
#version 450
layout(local_size_x = 4) in;
struct Bone { mat4 pose; };
struct Joint { mat2 turn; float weights[2]; };
layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 1, row_major) uniform Skeleton { Bone bone; };
layout(binding = 2, std140) buffer Joints { Joint joint; };

void main() {
    uint i = gl_LocalInvocationIndex;
    Bone local[2];
    local[i % 2].pose = bone.pose;
    Joint copy = joint;
    results[2 * i] = local[i % 2].pose[1] * float(i + 1);
    results[2 * i + 1] = vec4(copy.turn[i % 2], copy.weights[i / 2], 0);
}
