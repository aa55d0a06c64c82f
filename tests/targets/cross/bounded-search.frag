// FXC can unroll this loop, though it ends early for some pixels.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2D heights;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(0);
    for (int i = 0; i < 8; i++) {
        if (color.y > place.y) continue;
        color += texture(heights, place + color.xy);
        if (color.x > 1.0) break;
    }
    if (color.w < 0.5) demote;
}
