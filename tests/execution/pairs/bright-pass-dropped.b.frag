// One passes on colours brighter than 1, the other none.
#version 460
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 texel = texture(image, uv).rgb;
    color = vec4(0.0, 0.0, 0.0, 1.0);
}
