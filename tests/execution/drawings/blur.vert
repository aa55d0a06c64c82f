// An array of outputs, filled by an unrolled loop.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 texCoord;
layout(location = 0) out vec2 taps[5];
layout(push_constant) uniform Draw { mat2 rotation; vec4 tint; int count; int mode; };

void main() {
    [[unroll]] for (int i = 0; i < 5; i++)
        taps[i] = texCoord.xy + rotation[mode] * float(i - 2) * 0.0625;
    gl_Position = position;
}
