// VK_KHR_maintenance8 allows a variable texel offset.
// env: vulkan1.3
// validate: --allow-offset-texture-operand
// tool: glslang-hone
// flags: -O
// keep: Offset %
#version 460
#extension GL_EXT_texture_offset_non_const : require
layout(binding = 0) uniform sampler2D s;
layout(location = 0) flat in ivec2 off;
layout(location = 0) out vec4 o;
void main() { o = textureOffset(s, gl_FragCoord.xy, off); }
