// Outputs that are read, written in part, written by a helper, and left early.
#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in int mode;
layout(location = 0) out vec4 color;
layout(location = 1) out Extra { vec2 uv; float unwritten; mat2 basis; } extra;
layout(location = 5) out float weights[3];
layout(location = 8) out float whole;

void tint() {
    color.rgb *= 0.5;
    extra.uv = color.xy;
}

void main() {
    gl_Position = position;
    color = position.wzyx;
    weights[1] = modf(position.x, whole);
    if (mode == 1)
        return;
    tint();
    gl_Position.y = -gl_Position.y;
    extra.basis[mode & 1] = extra.uv;
}
