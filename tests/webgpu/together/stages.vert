// Vulkan links this with its fragment shader, and WebGPU does not: they differ in a vector's length,
// in interpolation, in the components of a location and in the push constants. It also clips.
#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 texCoord;
layout(location = 0) out vec4 uv;
layout(location = 1) out vec2 shade;
layout(location = 2) out vec2 first;
layout(location = 2, component = 2) out vec2 second;
layout(location = 30) out vec4 unread;
out float gl_ClipDistance[1];
layout(push_constant) uniform Draw { mat2 turn; };

void main() {
    uv = texCoord;
    shade = position.yx * 0.25;
    first = turn * texCoord.yx;
    second = unread.xy = position.xy;
    gl_ClipDistance[0] = position.x + 0.5;
    gl_Position = position;
}
