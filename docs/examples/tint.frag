#version 450

layout(location = 0) in vec3 albedo;
layout(location = 0) out vec4 color;

struct Tint {
    vec3 scale;
    bool enabled;
};

vec3 apply(Tint tint, vec3 value) {
    if (!tint.enabled)
        return value;
    return value * tint.scale;
}

void main() {
    Tint warm = Tint(vec3(1.0, 0.9, 0.8), true);
    color = vec4(apply(warm, albedo), 1.0);
}
