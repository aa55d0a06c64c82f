// Outputs that the invocations of a patch share.
#version 450
layout(vertices = 3) out;
layout(location = 0) out vec2 uv[];
layout(location = 1) patch out float sum;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    uv[gl_InvocationID] = gl_in[0].gl_Position.xy;
    barrier();
    if (gl_InvocationID == 1) {
        sum = uv[0].x + uv[2].y;
        gl_TessLevelOuter[0] = sum;
    }
}
