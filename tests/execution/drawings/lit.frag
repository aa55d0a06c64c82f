// Normal mapping and a loop over lights, with early returns and textures as parameters.
#version 450
struct Light { vec3 position; float range; vec3 color; float kind; };
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 world;
layout(location = 2) in vec3 normal;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Scene { mat4 transform; Light lights[4]; };
layout(binding = 1) uniform sampler2D albedoMap;
layout(binding = 2) uniform sampler2D normalMap;
layout(push_constant) uniform Draw { mat2 rotation; vec4 tint; int count; int mode; };

vec3 ambient = vec3(0.05);

vec3 fetch(sampler2D map, float scale) { return texture(map, uv * scale).rgb; }

vec3 shine(Light light, vec3 n) {
    vec3 offset = light.position + vec3(0.0, 0.0, 1.0) - world;
    float facing = dot(n, normalize(offset));
    if (facing <= 0.0)
        return vec3(0.0);
    ambient += 0.01 * facing * light.color;
    if (light.kind < 0.5)
        return light.color * facing;
    return light.color * facing / (1.0 + dot(offset, offset) * light.range);
}

void main() {
    vec3 n = normalize(normal + fetch(normalMap, 2.0) - 0.5);
    color = vec4(0.0, 0.0, 0.0, tint.a);
    for (int i = 0; i < count; i++)
        color.rgb += shine(lights[i], n);
    color.rgb = (color.rgb + ambient) * fetch(albedoMap, 1.0) * tint.rgb;
}
