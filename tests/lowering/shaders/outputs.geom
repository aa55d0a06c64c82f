// Vertices emitted by the entry function and by a helper.
#version 450
layout(points) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) out vec3 color;

void emit(vec4 position) {
    gl_Position = position;
    color = gl_Position.xyz;
    EmitVertex();
}

void main() {
    for (int i = 0; i < 3; i++)
        emit(gl_in[0].gl_Position * float(i));
    color = vec3(1.0);
    gl_Position = vec4(color, 0.0);
    EmitVertex();
}
