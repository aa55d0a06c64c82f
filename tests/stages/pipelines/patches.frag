#version 450
layout(location = 2) in vec2 uv;
layout(location = 3) in vec2 sameUv;
layout(location = 4) in vec2 lateUv;
layout(location = 9) in vec3 tint;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D picture;

void main() {
    color = texture(picture, uv) * vec4(tint, 1.0) + vec4(sameUv, lateUv);
}
