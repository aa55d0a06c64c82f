#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 coordinate;
layout(location = 0) out vec2 uv;
layout(binding = 0) uniform Camera { mat4 transform; };
layout(push_constant) uniform Sprite { mat2 turn; vec4 tint; };

void main() {
    uv = turn * coordinate.xy;
    gl_Position = transform * position;
}
