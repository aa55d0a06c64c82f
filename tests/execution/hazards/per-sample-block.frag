// An unused input block with a `sample` member makes the shader run for each sample.
// keep: Decorate .* Sample$
// keep: OpVariable .* Input$
// count: 2
#version 460
layout(location = 0) in Varyings { sample vec4 color; } varyings;
layout(location = 0) out vec4 result;

void main() {
    vec4 unused = varyings.color;
    result = gl_FragCoord;
}
