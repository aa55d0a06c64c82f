#version 450
struct Bone { mat4 transform; vec4 extra; float weight; };
layout(binding = 0) uniform Skin { Bone bones[2]; int pick; } skin;
layout(binding = 4) uniform sampler2D heights[3];
layout(set = 1, binding = 0) uniform sampler2D grid[2][3];
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 uvs[3];
layout(location = 0) out float height;
float lift = 2.0;

void main() {
    Bone bone = skin.bones[1];
    height = textureLod(heights[skin.pick & 1], uvs[0], 0.0).x * lift;
    height += textureLod(grid[1][skin.pick & 1], uvs[1], 0.0).x;
    gl_Position = bone.transform * position;
}
