#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) noperspective in vec2 shade;
layout(location = 2) in vec2 first;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Draw { layout(offset = 16) vec4 tint; };

void main() {
    color = vec4(uv, first + shade) * tint;
}
