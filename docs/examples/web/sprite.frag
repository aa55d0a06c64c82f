#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D picture;
layout(push_constant) uniform Sprite { mat2 turn; vec4 tint; };

void main() {
    color = tint * texture(picture, uv);
}
