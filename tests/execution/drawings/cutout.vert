// A constant table, a flat output, an output block and two exits.
#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 texCoord;
layout(location = 2) in vec4 shade;
layout(location = 0) out Varyings { vec2 uv; vec4 shade; } varyings;
layout(location = 2) flat out int triangle;
layout(push_constant) uniform Draw { mat2 rotation; vec4 tint; int count; int mode; };

const float SCALES[3] = float[](1.0, 0.5, 2.0);

void main() {
    triangle = gl_VertexIndex / 3;
    varyings.uv = texCoord.xy * SCALES[triangle];
    varyings.shade = shade;
    gl_Position = position;
    if (triangle < 2)
        return;
    gl_Position.xy = rotation * gl_Position.xy;
    varyings.shade *= tint;
}
