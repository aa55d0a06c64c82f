// A forward-rendering ubershader. Specialization constants choose the material's features.
#version 450
#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const bool LIT = true;
layout(constant_id = 1) const int MAX_LIGHTS = 8;
layout(constant_id = 2) const int SHADOW_QUALITY = 1; // none, filtered, contact-hardening
layout(constant_id = 3) const bool BASE_COLOR_MAP = true;
layout(constant_id = 4) const bool NORMAL_MAP = true;
layout(constant_id = 5) const bool PARALLAX = false;
layout(constant_id = 6) const bool CLEARCOAT = false;
layout(constant_id = 7) const bool SHEEN = false;
layout(constant_id = 8) const bool ANISOTROPY = false;
layout(constant_id = 9) const bool IMAGE_LIGHTING = true;
layout(constant_id = 10) const bool TRIPLANAR = false;
layout(constant_id = 11) const int FOG = 0;      // none, distance, height with noise
layout(constant_id = 12) const int TONE_MAP = 1; // clamp, Reinhard, filmic
layout(constant_id = 13) const bool DECALS = false;

const float PI = 3.14159265;
const int DIRECTIONAL = 0, POINT = 1, SPOT = 2, TUBE = 3;

struct Light {
    vec3 position;
    float range;
    vec3 direction;
    float innerCosine;
    vec3 color;
    float outerCosine;
    int kind;
    int shadowLayer;
    float size;
    mat4 toShadow;
};

struct Decal {
    mat4 toLocal;
    vec4 tint;
    float layer;
    float roughness;
};

layout(set = 0, binding = 0) uniform View {
    mat4 toView;
    mat4 cascades[4];
    vec4 cascadeEnds;
    vec4 harmonics[9];
    vec4 fogColor;
    vec3 eye;
    float exposure;
    vec3 probeMin;
    float time;
    vec3 probeMax;
    float fogFalloff;
    uvec4 clusterGrid;
} view;
layout(set = 0, binding = 1) readonly buffer Lights { Light lights[]; };
layout(set = 0, binding = 2) readonly buffer Clusters { uvec4 clusters[]; };
layout(set = 0, binding = 3) readonly buffer Items { uint items[]; };
layout(set = 0, binding = 4) readonly buffer Decals { Decal decals[]; };
layout(set = 0, binding = 5) uniform sampler2DArrayShadow shadowMap;
layout(set = 0, binding = 6) uniform sampler2DArray shadowDepths;
layout(set = 0, binding = 7) uniform samplerCube environment;
layout(set = 0, binding = 8) uniform sampler2D reflectanceTable;
layout(set = 0, binding = 9) uniform sampler2DArray decalAtlas;

layout(set = 1, binding = 0) uniform sampler2D baseColorMap;
layout(set = 1, binding = 1) uniform sampler2D normalMap;
layout(set = 1, binding = 2) uniform sampler2D surfaceMap;
layout(set = 1, binding = 3) uniform sampler2D heightMap;
layout(set = 1, binding = 4) uniform sampler2D emissionMap;

layout(push_constant) uniform Material {
    vec4 baseColor;
    vec4 sheen;
    vec3 emission;
    float alphaCutoff;
    float metallic, roughness, clearcoat, clearcoatRoughness;
    float anisotropy, heightScale, normalScale, tiling;
} material;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 worldTangent;
layout(location = 3) in vec2 texCoord;
layout(location = 4) in vec4 vertexColor;
layout(location = 0) out vec4 outColor;
layout(location = 1) out vec4 outNormalRoughness;

struct Surface {
    vec3 albedo, reflectance, emission;
    vec3 normal, tangent, bitangent, toEye;
    float alpha, metallic, roughness, occlusion;
};

struct Radiance {
    vec3 diffuse, specular, coat;
};

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float fifth(float x) { return square(square(x)) * x; }

float hash(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell)) * uvec3(73856093u, 19349663u, 83492791u);
    uint mixed = (bits.x ^ bits.y ^ bits.z) * 2654435761u;
    return float(mixed >> 8) / 16777216.0;
}

float noise(vec3 p) {
    vec3 cell = floor(p), weight = smoothstep(0.0, 1.0, fract(p));
    float sum = 0.0;
    [[unroll]] for (int corner = 0; corner < 8; corner++) {
        vec3 offset = vec3(corner & 1, (corner >> 1) & 1, corner >> 2);
        vec3 share = mix(1.0 - weight, weight, offset);
        sum += hash(cell + offset) * share.x * share.y * share.z;
    }
    return sum;
}

float turbulence(vec3 p) {
    float sum = 0.0, amplitude = 0.5;
    [[unroll]] for (int octave = 0; octave < 3; octave++) {
        sum += amplitude * noise(p);
        p *= 2.03;
        amplitude *= 0.5;
    }
    return sum;
}

vec4 sampleMap(sampler2D map, vec2 uv) {
    if (!TRIPLANAR)
        return texture(map, uv);
    vec3 weight = pow(abs(normalize(worldNormal)), vec3(4.0));
    vec3 p = worldPosition * material.tiling;
    return (texture(map, p.yz) * weight.x + texture(map, p.zx) * weight.y +
            texture(map, p.xy) * weight.z) / (weight.x + weight.y + weight.z);
}

vec2 displace(vec2 uv, vec3 toEye) {
    float layers = mix(32.0, 8.0, abs(toEye.z));
    vec2 stride = toEye.xy / toEye.z * material.heightScale / layers;
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    float depth = 0.0, previousGap = 0.0;
    for (int i = 0; i < 32; i++) {
        float gap = 1.0 - textureGrad(heightMap, uv, dx, dy).r - depth;
        if (gap <= 0.0)
            return uv + stride * gap / min(gap - previousGap, -1e-5);
        previousGap = gap;
        depth += 1.0 / layers;
        uv -= stride;
    }
    return uv;
}

uvec4 findCluster() {
    float depth = -(view.toView * vec4(worldPosition, 1.0)).z;
    uvec3 cell = uvec3(gl_FragCoord.xy / float(view.clusterGrid.w), max(log2(depth) * 2.0, 0.0));
    cell = min(cell, view.clusterGrid.xyz - 1u);
    return clusters[(cell.z * view.clusterGrid.y + cell.y) * view.clusterGrid.x + cell.x];
}

void applyDecals(inout Surface surface) {
    uvec4 cluster = findCluster();
    for (uint i = 0u; i < cluster.w; i++) {
        Decal decal = decals[items[cluster.z + i]];
        vec3 local = (decal.toLocal * vec4(worldPosition, 1.0)).xyz;
        if (any(greaterThan(abs(local), vec3(1.0))))
            continue;
        vec4 paint = decal.tint * textureLod(decalAtlas, vec3(local.xy * 0.5 + 0.5, decal.layer), 0);
        paint.a *= 1.0 - square(local.z);
        surface.albedo = mix(surface.albedo, paint.rgb, paint.a);
        surface.roughness = mix(surface.roughness, decal.roughness, paint.a);
    }
}

Surface readSurface() {
    Surface surface;
    surface.toEye = normalize(view.eye - worldPosition);
    surface.normal = normalize(gl_FrontFacing ? worldNormal : -worldNormal);
    surface.tangent = normalize(worldTangent.xyz - surface.normal * dot(surface.normal, worldTangent.xyz));
    surface.bitangent = cross(surface.normal, surface.tangent) * worldTangent.w;
    mat3 frame = mat3(surface.tangent, surface.bitangent, surface.normal);
    vec2 uv = PARALLAX ? displace(texCoord, transpose(frame) * surface.toEye) : texCoord;

    vec4 color = material.baseColor * vertexColor;
    if (BASE_COLOR_MAP)
        color *= sampleMap(baseColorMap, uv);
    if (color.a < material.alphaCutoff)
        discard;
    if (NORMAL_MAP) {
        vec2 slope = (sampleMap(normalMap, uv).xy * 2.0 - 1.0) * material.normalScale;
        surface.normal = normalize(frame * vec3(slope, sqrt(saturate(1.0 - dot(slope, slope)))));
    }
    vec3 channels = sampleMap(surfaceMap, uv).rgb;
    vec3 curvature = fwidth(surface.normal);
    surface.albedo = color.rgb;
    surface.alpha = color.a;
    surface.occlusion = channels.r;
    surface.roughness = clamp(material.roughness * channels.g + dot(curvature, curvature), 0.04, 1.0);
    surface.metallic = material.metallic * channels.b;
    surface.emission = material.emission * sampleMap(emissionMap, uv).rgb;
    if (DECALS)
        applyDecals(surface);
    surface.reflectance = mix(vec3(0.04), surface.albedo, surface.metallic);
    return surface;
}

vec2 spiral(int index, int count) {
    float angle = float(index) * 2.39996 + 2.0 * PI * hash(vec3(gl_FragCoord.xy, 0.0));
    return vec2(cos(angle), sin(angle)) * sqrt((float(index) + 0.5) / float(count));
}

float penumbra(vec3 p, float layer, float size) {
    float depths = 0.0, blockers = 0.0;
    [[unroll]] for (int i = 0; i < 6; i++) {
        float depth = textureLod(shadowDepths, vec3(p.xy + spiral(i, 6) * size, layer), 0.0).r;
        if (depth < p.z) {
            depths += depth;
            blockers += 1.0;
        }
    }
    return blockers == 0.0 ? 0.0 : size * (p.z * blockers / depths - 1.0);
}

float filterShadow(mat4 toShadow, int layer, float size) {
    vec4 clip = toShadow * vec4(worldPosition + worldNormal * 0.02, 1.0);
    vec3 p = clip.xyz / clip.w * vec3(0.5, 0.5, 1.0) + vec3(0.5, 0.5, 0.0);
    if (any(lessThan(p, vec3(0.0))) || any(greaterThan(p, vec3(1.0))))
        return 1.0;
    float radius = 1.5 / float(textureSize(shadowMap, 0).x);
    if (SHADOW_QUALITY == 2)
        radius += penumbra(p, float(layer), size);
    float light = 0.0;
    [[unroll]] for (int i = 0; i < 8; i++)
        light += textureGrad(shadowMap, vec4(p.xy + spiral(i, 8) * radius, layer, p.z), vec2(0), vec2(0));
    return light / 8.0;
}

float shadow(Light light) {
    if (SHADOW_QUALITY == 0 || light.shadowLayer < 0)
        return 1.0;
    if (light.kind != DIRECTIONAL)
        return filterShadow(light.toShadow, light.shadowLayer, light.size);
    float depth = -(view.toView * vec4(worldPosition, 1.0)).z;
    for (int cascade = 0; cascade < 4; cascade++)
        if (depth < view.cascadeEnds[cascade])
            return filterShadow(view.cascades[cascade], light.shadowLayer + cascade, light.size);
    return 1.0;
}

float falloff(vec3 offset, float range) {
    float distanceSquared = dot(offset, offset);
    return square(saturate(1.0 - square(distanceSquared / square(range)))) / max(distanceSquared, 1e-4);
}

float incidence(Light light, out vec3 toLight) {
    vec3 offset = light.position - worldPosition;
    float strength = 1.0;
    switch (light.kind) {
    case DIRECTIONAL:
        toLight = -light.direction;
        return 1.0;
    case TUBE:
        offset += light.direction * clamp(-dot(offset, light.direction), -light.size, light.size);
        break;
    case SPOT:
        strength = smoothstep(light.outerCosine, light.innerCosine, -dot(normalize(offset), light.direction));
        break;
    }
    toLight = normalize(offset);
    return strength * falloff(offset, light.range);
}

vec3 fresnel(vec3 reflectance, float cosine) {
    return reflectance + (1.0 - reflectance) * fifth(1.0 - cosine);
}

float microfacets(float roughness, float nh, float nl, float nv) {
    float a2 = square(square(roughness));
    float distribution = a2 / (PI * square(square(nh) * (a2 - 1.0) + 1.0));
    float masking = nl * sqrt(square(nv) * (1.0 - a2) + a2) + nv * sqrt(square(nl) * (1.0 - a2) + a2);
    return distribution * 0.5 / max(masking, 1e-5);
}

float brushedMicrofacets(Surface surface, vec3 toLight, vec3 halfway) {
    vec2 a = max(square(surface.roughness) * (1.0 + vec2(1, -1) * material.anisotropy), 1e-3);
    mat3 toFrame = transpose(mat3(surface.tangent, surface.bitangent, surface.normal));
    vec3 h = toFrame * halfway / vec3(a, 1.0), l = toFrame * toLight, v = toFrame * surface.toEye;
    float masking = l.z * length(v * vec3(a, 1.0)) + v.z * length(l * vec3(a, 1.0));
    return 0.5 / (PI * a.x * a.y * square(dot(h, h)) * max(masking, 1e-5));
}

void addLight(Surface surface, Light light, inout Radiance sum) {
    vec3 toLight;
    float strength = incidence(light, toLight);
    float nl = dot(surface.normal, toLight);
    if (strength <= 0.0 || nl <= 0.0)
        return;
    vec3 energy = light.color * strength * nl * shadow(light);
    vec3 halfway = normalize(toLight + surface.toEye);
    float nv = abs(dot(surface.normal, surface.toEye)) + 1e-5;
    float nh = saturate(dot(surface.normal, halfway)), lh = saturate(dot(toLight, halfway));
    float grazing = 2.0 * surface.roughness * square(lh) - 0.5;
    sum.diffuse += energy * (1.0 + grazing * fifth(1.0 - nl)) * (1.0 + grazing * fifth(1.0 - nv)) / PI;
    sum.specular += energy * fresnel(surface.reflectance, lh) *
        (ANISOTROPY ? brushedMicrofacets(surface, toLight, halfway) : microfacets(surface.roughness, nh, nl, nv));
    if (SHEEN) {
        float sharpness = 1.0 / max(square(material.sheen.a), 1e-3);
        float fibres = (2.0 + sharpness) * pow(max(1.0 - square(nh), 1e-4), sharpness * 0.5) / (2.0 * PI);
        sum.specular += energy * material.sheen.rgb * fibres / (4.0 * (nl + nv - nl * nv));
    }
    if (CLEARCOAT)
        sum.coat += energy * fresnel(vec3(0.04), lh) * microfacets(material.clearcoatRoughness, nh, nl, nv);
}

vec3 irradiance(vec3 n) {
    float basis[9] = float[](1.0, n.y, n.z, n.x, n.y * n.x, n.y * n.z, 3.0 * n.z * n.z - 1.0,
                             n.z * n.x, n.x * n.x - n.y * n.y);
    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < 9; i++)
        sum += view.harmonics[i].rgb * basis[i];
    return max(sum, 0.0);
}

vec3 reflection(Surface surface, vec3 reflectance, float roughness) {
    vec3 ray = reflect(-surface.toEye, surface.normal);
    vec3 exits = max((view.probeMax - worldPosition) / ray, (view.probeMin - worldPosition) / ray);
    vec3 hit = worldPosition + ray * min(exits.x, min(exits.y, exits.z));
    vec2 terms = texture(reflectanceTable, vec2(saturate(dot(surface.normal, surface.toEye)), roughness)).rg;
    float level = roughness * float(textureQueryLevels(environment) - 1);
    return textureLod(environment, hit - (view.probeMin + view.probeMax) * 0.5, level).rgb *
           (reflectance * terms.x + terms.y);
}

vec3 shade(Surface surface) {
    Radiance sum = Radiance(vec3(0.0), vec3(0.0), vec3(0.0));
    addLight(surface, lights[0], sum);
    uvec4 cluster = findCluster();
    for (int i = 0; i < MAX_LIGHTS; i++) {
        if (uint(i) >= cluster.y)
            break;
        addLight(surface, lights[items[cluster.x + i]], sum);
    }
    if (IMAGE_LIGHTING) {
        sum.diffuse += irradiance(surface.normal) * surface.occlusion;
        sum.specular += reflection(surface, surface.reflectance, surface.roughness) * surface.occlusion;
        if (CLEARCOAT)
            sum.coat += reflection(surface, vec3(0.04), material.clearcoatRoughness);
    }
    vec3 color = sum.diffuse * surface.albedo * (1.0 - surface.metallic) + sum.specular;
    if (CLEARCOAT) {
        vec3 reflected = fresnel(vec3(0.04), saturate(dot(surface.normal, surface.toEye)));
        color = color * (1.0 - material.clearcoat * reflected) + material.clearcoat * sum.coat;
    }
    return color;
}

vec3 addFog(vec3 color) {
    if (FOG == 0)
        return color;
    float thickness = distance(view.eye, worldPosition) * view.fogColor.a;
    if (FOG == 2) {
        float density = 0.0;
        for (int i = 0; i < 8; i++) {
            vec3 p = mix(view.eye, worldPosition, (float(i) + 0.5) / 8.0);
            density += exp(-p.y * view.fogFalloff) * turbulence(p * 0.1 + view.time);
        }
        thickness *= density / 8.0;
    }
    return mix(view.fogColor.rgb, color, exp(-thickness));
}

vec3 toneMap(vec3 color) {
    switch (TONE_MAP) {
    case 1:
        return color / (1.0 + dot(color, vec3(0.2126, 0.7152, 0.0722)));
    case 2:
        return clamp(color * (2.5 * color + 0.03) / (color * (2.4 * color + 0.6) + 0.14), 0.0, 1.0);
    default:
        return min(color, 1.0);
    }
}

void main() {
    Surface surface = readSurface();
    vec3 color = surface.emission + (LIT ? shade(surface) : surface.albedo);
    color = toneMap(addFog(color) * view.exposure);
    color = mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, color * 12.92, lessThan(color, vec3(0.0031308)));
    outColor = vec4(color, surface.alpha);
    outNormalRoughness = vec4(surface.normal * 0.5 + 0.5, surface.roughness);
}
