// One clamps the fragment position to 1024.
#version 460
layout(location = 0) out vec4 color;

void main() {
    color = min(gl_FragCoord, vec4(1024.0));
}
