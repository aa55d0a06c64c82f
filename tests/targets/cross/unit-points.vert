// A size of 1 is ported, and the members of gl_PerVertex that are not used do no harm.
#version 450
layout(location = 0) in vec4 place;

void main() {
    gl_PointSize = 1.0;
    gl_Position = place;
}
