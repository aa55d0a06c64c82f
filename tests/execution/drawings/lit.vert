// Skinning from a storage buffer. Helpers write the outputs, and read them back.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 texCoord;
layout(location = 2) in vec4 weights;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 world;
layout(location = 2) out vec3 normal;
layout(binding = 0) uniform Scene { mat4 transform; };
layout(binding = 3, row_major) readonly buffer Bones { mat4x3 bones[]; };
layout(push_constant) uniform Draw { mat2 rotation; vec4 tint; int count; int mode; };

void skin() {
    world = position.xyz;
    [[unroll]] for (int i = 0; i < 4; i++)
        world += 0.02 * weights[i] * (bones[i] * position);
}

void main() {
    skin();
    uv = rotation * texCoord.xy;
    normal = normalize(vec3(world.xy * 0.5, 1.0));
    gl_Position = transform * vec4(world, 1.0);
}
