// The last of -g0 and -g wins.
// tool: glslang-hone
// flags: -Od -g0 -g
// keep: ^OpLine
#version 460
layout(location = 0) out vec4 color;

void main() { color = gl_FragCoord; }
