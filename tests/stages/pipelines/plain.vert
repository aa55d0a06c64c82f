// Outputs that are unread, partly read, constant, equal, read back, and within a block.
#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 texCoord;
layout(location = 2) in vec4 weights;
layout(location = 0) out vec4 unread;
layout(location = 1) out vec4 uv;
layout(location = 2) out vec3 ambient;
layout(location = 3) out vec2 sameUv;
layout(location = 4) out vec2 flatUv;
layout(location = 5) out vec4 world;
layout(location = 6) out Extras { mat2 turn; float unused; flat int index; vec4 opaque; } extras;
layout(location = 12) out float steps[3];
layout(binding = 0) uniform Scene { mat4 transform; };
layout(binding = 3) readonly buffer Bones { vec4 bones[]; };

void main() {
    unread = bones[gl_VertexIndex] * weights;
    uv = texCoord.zxwy;
    ambient = vec3(0.1, 0.2, 0.3);
    sameUv = texCoord.yx;
    flatUv = texCoord.yx;
    world = position;
    if (position.x > 0.0)
        world.x *= 0.9;
    extras.turn = mat2(position.xy, texCoord.yx);
    extras.unused = weights.x;
    extras.index = gl_VertexIndex / 3;
    extras.opaque = vec4(texCoord.xy * 0.5, position.x, 1.0);
    for (int i = 0; i < 3; i++)
        steps[i] = position.y * float(i);
    gl_Position = transform * world;
}
