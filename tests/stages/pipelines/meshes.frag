#version 450
#extension GL_EXT_mesh_shader : require
layout(location = 1) in vec4 shade;
layout(location = 2) perprimitiveEXT in vec4 face;
layout(location = 3) perprimitiveEXT in float gloss;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(shade.xy, face.xy) * gloss;
}
