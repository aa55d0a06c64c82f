// Two outputs are equal at every vertex. A third gets the same values, but a vertex late.
#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 1) in vec4 uvIn[];
layout(location = 3) in vec4 weightIn[];
layout(location = 5) in vec3 tintIn[];
layout(location = 2) out vec2 uv;
layout(location = 3) out vec2 sameUv;
layout(location = 4) out vec2 lateUv;
layout(location = 6) out vec4 weight;
layout(location = 9) out vec3 tint;

void main() {
    lateUv = vec2(0.0);
    for (int i = 0; i < 3; i++) {
        vec2 own = uvIn[i].xy;
        uv = own;
        sameUv = own;
        weight = weightIn[i];
        tint = tintIn[i];
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
        lateUv = own;
    }
}
