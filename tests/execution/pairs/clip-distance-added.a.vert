// Only the second clips every vertex away.
#version 460
layout(location = 0) in vec4 position;

void main() {
    gl_Position = position;
}
