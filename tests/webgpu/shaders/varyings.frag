#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 4) uniform sampler2D layers[3];
layout(binding = 2) uniform sampler2D detail;
layout(push_constant) uniform Constants { layout(offset = 32) int count; int first; };
layout(location = 0) in Surface {
    vec2 uv[2];
    mat2 basis;
    flat int layer;
} surface;
layout(location = 5, component = 0) in vec2 low;
layout(location = 5, component = 3) in float high;
layout(location = 0, component = 0) out vec3 color;
layout(location = 0, component = 3) out float alpha;

vec4 look_up(sampler2D picture, vec2 uv) {
    return texture(picture, uv, 0.5);
}

void main() {
    vec4 sum = look_up(detail, low) + texture(layers[nonuniformEXT(surface.layer)], surface.uv[0]);
    for (int i = first; i < count; i++)
        sum += look_up(layers[i], surface.basis * surface.uv[i % 2]);
    color = sum.rgb / 4;
    alpha = high;
    gl_SampleMask[0] = high < 0.75 ? 1 : 0;
}
