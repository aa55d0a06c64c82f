// The third triangle is mirrored, and so faces the other way.
#version 450
layout(location = 0) in vec4 position;
layout(location = 2) in vec4 shade;
layout(location = 0) out vec4 tone;

void main() {
    tone = shade;
    gl_Position = position;
    if (gl_VertexIndex >= 6)
        gl_Position.x = -position.x;
}
