#version 450
layout(triangles) in;
layout(location = 0) in Point { vec4 corner; vec4 uv; vec4 weight; vec3 tint; } points[];
layout(location = 7) patch in vec4 middle;
layout(location = 1) out vec4 uv;
layout(location = 3) out vec4 weight;
layout(location = 5) out vec3 tint;
layout(binding = 0) uniform Scene { mat4 transform; };

#define MIX(member) (points[0].member * gl_TessCoord.x + points[1].member * gl_TessCoord.y \
                     + points[2].member * gl_TessCoord.z)

void main() {
    uv = MIX(uv) + middle.x;
    weight = MIX(weight) + middle;
    tint = points[1].tint;
    gl_Position = transform * MIX(corner);
}
