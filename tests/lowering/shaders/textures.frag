// Textures and samplers that helpers name, and a non-uniform index that passes through a copy.
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2DArray layers;
layout(binding = 1) uniform sampler linear;
layout(binding = 2) uniform sampler2D materials[4];
layout(binding = 3, r32ui) uniform readonly uimage2D counts;
layout(binding = 4) readonly buffer Tints { vec4 tint[2]; } tints[4];
layout(location = 0) in vec3 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;

vec4 layer() {
    return texture(sampler2DArray(layers, linear), uv) + float(imageLoad(counts, ivec2(0)).x);
}

vec4 shade(sampler2D base) {
    vec4 tint[2] = tints[nonuniformEXT(material & 3)].tint;
    return layer() * texture(base, uv.xy) * texture(materials[nonuniformEXT(material & 3)], uv.xy) * tint[1];
}

void main() {
    color = shade(materials[0]);
    color = mix(color, vec4(textureSize(materials[1], 0), 0, 1), lessThan(color, vec4(0.5)));
}
