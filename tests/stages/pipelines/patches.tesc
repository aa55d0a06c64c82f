// Invocations read each other's outputs, of which the next stage reads none.
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec4 corner[];
layout(location = 2) in vec4 uv[];
layout(location = 4) in vec4 weight[];
layout(location = 6) in vec3 tint[];
layout(location = 0) out Point { vec4 corner; vec4 uv; vec4 weight; vec3 tint; } points[];
layout(location = 5) out vec2 reach[];
layout(location = 7) patch out vec4 middle;
layout(location = 8) patch out float unread;

void main() {
    points[gl_InvocationID].corner = corner[gl_InvocationID];
    points[gl_InvocationID].uv = uv[gl_InvocationID];
    points[gl_InvocationID].weight = weight[gl_InvocationID];
    points[gl_InvocationID].tint = tint[gl_InvocationID];
    reach[gl_InvocationID] = corner[gl_InvocationID].yx * 0.1;
    barrier();
    if (gl_InvocationID == 0) {
        middle = vec4(reach[0].y + reach[1].y + reach[2].y, weight[1].xyz);
        unread = weight[2].w;
        gl_TessLevelInner[0] = 3.0;
        gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2.0;
    }
}
