// They differ by about 100 in one mode.
// flags: --verify-tolerance=0.001
#version 460
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Settings { int mode; };

void main() {
    color = texture(image, uv);
    if (mode == 5) color = vec4(100.0);
}
