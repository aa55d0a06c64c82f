#version 450
layout(binding = 0) uniform Packed { float weight; vec3 tint; int pick; } settings;
layout(binding = 1) uniform texture2D paired;
layout(binding = 1) uniform sampler pair;
layout(binding = 2) uniform texture2D alone;
layout(binding = 3) uniform sampler shared_sampler;
layout(binding = 4) uniform sampler2D layers[3];
layout(set = 1, binding = 0) uniform sampler2D combined;
layout(set = 1, binding = 1) uniform Light { vec4 color; } lights[2];
layout(constant_id = 101) const float GAIN = 1.5;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 unused;
layout(location = 0) out vec4 color;

vec4 fetch(sampler2D source) { return texelFetch(source, ivec2(uv), 0) + texture(source, uv); }

bool keep_going(int i) {
    if (uv.x > float(i + 5))
        discard;
    return true;
}

void main() {
    color = texture(sampler2D(paired, pair), uv) + texture(sampler2D(alone, shared_sampler), uv);
    color += texture(layers[0], uv) * texture(layers[2], uv) + fetch(combined);
    mediump vec3 tint = settings.tint * settings.weight;
    for (int i = 0; i < 2; keep_going(i++))
        color.rgb += tint * lights[1].color.rgb * GAIN;
}
