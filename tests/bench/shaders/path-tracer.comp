// A progressive path tracer: triangles in a bounding volume hierarchy, spheres, four kinds of
// material, and light sampling with multiple importance weights.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8, local_size_y = 8) in;

const float PI = 3.14159265, FAR = 1e30, EPSILON = 1e-4;
const uint DIFFUSE = 0, METAL = 1, GLASS = 2, PLASTIC = 3;

struct Node { vec3 low; uint first; vec3 high; uint count; };
struct Vertex { vec3 position; float u; vec3 normal; float v; };
struct Sphere { vec3 center; float radius; uint material; };
struct Material { vec3 color; uint kind; vec3 emission; float roughness; float index; int map; };
struct Ray { vec3 origin, direction; };
struct Hit { float distance; vec3 position, normal; vec2 uv; uint material; int sphere; bool inside; };
struct Scatter { vec3 direction, weight; float density; bool specular; };

layout(binding = 0, rgba32f) uniform image2D film;
layout(binding = 1) readonly buffer Nodes { Node nodes[]; };
layout(binding = 2) readonly buffer Vertices { Vertex vertices[]; };
layout(binding = 3) readonly buffer Triangles { uvec4 triangles[]; };
layout(binding = 4) readonly buffer Spheres { Sphere spheres[]; };
layout(binding = 5) readonly buffer Materials { Material materials[]; };
layout(binding = 6) uniform sampler2DArray maps;
layout(binding = 7) uniform sampler2D sky;
layout(binding = 8) uniform Camera {
    mat4 toWorld;
    float tangent, aperture, focus;
    uint frame, bounces, lampCount; // The first spheres are the lamps.
} camera;

uint seed;

float random() {
    seed = seed * 747796405u + 2891336453u;
    uint word = (seed ^ (seed >> 15)) * 2246822519u;
    return float((word ^ (word >> 13)) >> 8) / 16777216.0;
}

vec2 randomInDisc() {
    float radius = sqrt(random()), angle = 2.0 * PI * random();
    return radius * vec2(cos(angle), sin(angle));
}

mat3 frameAround(vec3 axis) {
    vec3 side = normalize(cross(abs(axis.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0), axis));
    return mat3(side, cross(axis, side), axis);
}

vec3 randomAround(vec3 axis, float cosine) {
    float sine = sqrt(max(1.0 - cosine * cosine, 0.0)), angle = 2.0 * PI * random();
    return frameAround(axis) * vec3(sine * cos(angle), sine * sin(angle), cosine);
}

float enterBox(Ray ray, Node node, float limit) {
    vec3 a = (node.low - ray.origin) / ray.direction, b = (node.high - ray.origin) / ray.direction;
    vec3 near = min(a, b), far = max(a, b);
    float enter = max(max(near.x, near.y), max(near.z, 0.0));
    return enter <= min(min(far.x, far.y), min(far.z, limit)) ? enter : FAR;
}

bool hitTriangle(Ray ray, uvec4 triangle, inout Hit hit) {
    Vertex corners[3];
    [[unroll]] for (int i = 0; i < 3; i++)
        corners[i] = vertices[triangle[i]];
    vec3 edge1 = corners[1].position - corners[0].position;
    vec3 edge2 = corners[2].position - corners[0].position;
    vec3 p = cross(ray.direction, edge2), offset = ray.origin - corners[0].position;
    float determinant = dot(edge1, p);
    if (abs(determinant) < 1e-9)
        return false;
    vec3 q = cross(offset, edge1);
    vec3 solution = vec3(dot(offset, p), dot(ray.direction, q), dot(edge2, q)) / determinant;
    vec3 weights = vec3(1.0 - solution.x - solution.y, solution.xy);
    if (any(lessThan(weights, vec3(0.0))) || solution.z < EPSILON || solution.z >= hit.distance)
        return false;
    hit.distance = solution.z;
    hit.material = triangle.w;
    hit.sphere = -1;
    hit.normal = vec3(0.0);
    hit.uv = vec2(0.0);
    [[unroll]] for (int i = 0; i < 3; i++) {
        hit.normal += corners[i].normal * weights[i];
        hit.uv += vec2(corners[i].u, corners[i].v) * weights[i];
    }
    return true;
}

vec2 sphericalCoordinates(vec3 direction) {
    return vec2(atan(direction.z, direction.x) / (2.0 * PI) + 0.5, acos(direction.y) / PI);
}

bool hitSphere(Ray ray, int index, inout Hit hit) {
    Sphere sphere = spheres[index];
    vec3 offset = ray.origin - sphere.center;
    float middle = -dot(offset, ray.direction);
    float discriminant = middle * middle - dot(offset, offset) + sphere.radius * sphere.radius;
    if (discriminant < 0.0)
        return false;
    [[unroll]] for (int side = -1; side <= 1; side += 2) {
        float distance = middle + float(side) * sqrt(discriminant);
        if (distance > EPSILON && distance < hit.distance) {
            hit.distance = distance;
            hit.normal = (offset + ray.direction * distance) / sphere.radius;
            hit.uv = sphericalCoordinates(hit.normal);
            hit.material = sphere.material;
            hit.sphere = index;
            return true;
        }
    }
    return false;
}

bool trace(Ray ray, float limit, bool anyHit, out Hit hit) {
    hit = Hit(limit, vec3(0.0), vec3(0.0), vec2(0.0), 0u, -1, false);
    for (int i = 0; i < spheres.length(); i++)
        if (hitSphere(ray, i, hit) && anyHit)
            return true;
    uint stack[32];
    int depth = 0;
    stack[depth++] = 0u;
    while (depth > 0) {
        Node node = nodes[stack[--depth]];
        if (node.count > 0u) {
            for (uint i = 0u; i < node.count; i++)
                if (hitTriangle(ray, triangles[node.first + i], hit) && anyHit)
                    return true;
            continue;
        }
        float left = enterBox(ray, nodes[node.first], hit.distance);
        float right = enterBox(ray, nodes[node.first + 1u], hit.distance);
        if (max(left, right) < FAR)
            stack[depth++] = node.first + uint(left < right);
        if (min(left, right) < FAR)
            stack[depth++] = node.first + uint(left >= right);
    }
    if (hit.distance >= limit)
        return false;
    hit.position = ray.origin + ray.direction * hit.distance;
    hit.inside = dot(hit.normal, ray.direction) > 0.0;
    hit.normal = normalize(hit.inside ? -hit.normal : hit.normal);
    return true;
}

vec3 fresnel(vec3 reflectance, float cosine) {
    return mix(reflectance, vec3(1.0), pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0));
}

float facetDensity(float alpha, float cosine) {
    float spread = cosine * cosine * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * spread * spread);
}

float unmasked(float alpha, float cosine) {
    return 2.0 * cosine / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha * alpha)));
}

float glossyShare(Material material) {
    switch (material.kind) {
    case METAL: return 1.0;
    case PLASTIC: return 0.3;
    default: return 0.0;
    }
}

// The reflected share of light from `incoming`, and the density with which scatter() picks it.
vec3 evaluate(Material material, vec3 normal, vec3 outgoing, vec3 incoming, out float density) {
    float nl = dot(normal, incoming), nv = dot(normal, outgoing), share = glossyShare(material);
    density = 0.0;
    if (nl <= 0.0 || nv <= 0.0)
        return vec3(0.0);
    vec3 value = material.kind == METAL ? vec3(0.0) : material.color * nl / PI;
    density = (1.0 - share) * nl / PI;
    if (share > 0.0) {
        vec3 halfway = normalize(incoming + outgoing);
        float alpha = material.roughness * material.roughness;
        float nh = dot(normal, halfway), vh = dot(outgoing, halfway);
        vec3 reflected = fresnel(material.kind == METAL ? material.color : vec3(0.04), vh);
        value = value * (1.0 - reflected) + reflected * facetDensity(alpha, nh) *
                unmasked(alpha, nl) * unmasked(alpha, nv) / (4.0 * nv);
        density += share * facetDensity(alpha, nh) * nh / (4.0 * vh);
    }
    return value;
}

Scatter scatter(Material material, Hit hit, vec3 outgoing) {
    Scatter result = Scatter(vec3(0.0), material.color, 1.0, material.kind == GLASS);
    if (result.specular) {
        float ratio = hit.inside ? material.index : 1.0 / material.index;
        float straightOn = pow((1.0 - ratio) / (1.0 + ratio), 2.0);
        result.direction = refract(-outgoing, hit.normal, ratio);
        if (result.direction == vec3(0.0) ||
            random() < fresnel(vec3(straightOn), dot(outgoing, hit.normal)).x)
            result.direction = reflect(-outgoing, hit.normal);
        return result;
    }
    if (random() < glossyShare(material)) {
        float u = random(), alpha = material.roughness * material.roughness;
        vec3 facet = randomAround(hit.normal, sqrt((1.0 - u) / (1.0 + (alpha * alpha - 1.0) * u)));
        result.direction = reflect(-outgoing, facet);
    } else {
        result.direction = randomAround(hit.normal, sqrt(random()));
    }
    result.weight = evaluate(material, hit.normal, outgoing, result.direction, result.density);
    result.weight /= max(result.density, 1e-8);
    return result;
}

float lampCosine(Sphere lamp, vec3 position) {
    vec3 offset = lamp.center - position;
    return sqrt(max(1.0 - lamp.radius * lamp.radius / dot(offset, offset), 0.0));
}

float lampDensity(Sphere lamp, vec3 position) {
    return 1.0 / (2.0 * PI * (1.0 - lampCosine(lamp, position)) * float(camera.lampCount));
}

float importance(float chosen, float other) {
    return chosen * chosen / (chosen * chosen + other * other);
}

vec3 sampleLamp(Material material, Hit hit, vec3 outgoing) {
    if (camera.lampCount == 0u || material.kind == GLASS)
        return vec3(0.0);
    Sphere lamp = spheres[uint(random() * float(camera.lampCount))];
    vec3 incoming = randomAround(normalize(lamp.center - hit.position),
                                 mix(lampCosine(lamp, hit.position), 1.0, random()));
    Hit blocker;
    if (trace(Ray(hit.position, incoming), distance(lamp.center, hit.position) - lamp.radius, true, blocker))
        return vec3(0.0);
    float other, density = lampDensity(lamp, hit.position);
    vec3 value = evaluate(material, hit.normal, outgoing, incoming, other);
    return materials[lamp.material].emission * value * importance(density, other) / density;
}

vec3 radiance(Ray ray) {
    vec3 sum = vec3(0.0), throughput = vec3(1.0);
    Scatter last = Scatter(ray.direction, vec3(1.0), 1.0, true);
    for (uint bounce = 0u; bounce < camera.bounces; bounce++) {
        Hit hit;
        if (!trace(ray, FAR, false, hit))
            return sum + throughput * textureLod(sky, sphericalCoordinates(ray.direction), 0.0).rgb;
        Material material = materials[hit.material];
        if (material.map >= 0)
            material.color *= textureLod(maps, vec3(hit.uv, material.map), 0.0).rgb;
        float weight = 1.0;
        if (!last.specular && uint(hit.sphere) < camera.lampCount)
            weight = importance(last.density, lampDensity(spheres[hit.sphere], ray.origin));
        sum += throughput * (material.emission * weight + sampleLamp(material, hit, -ray.direction));
        last = scatter(material, hit, -ray.direction);
        throughput *= last.weight;
        float survival = bounce < 3u ? 1.0 : min(max(throughput.r, max(throughput.g, throughput.b)), 0.95);
        if (random() >= survival)
            break;
        throughput /= survival;
        ray = Ray(hit.position, last.direction);
    }
    return sum;
}

Ray cameraRay(vec2 pixel, vec2 size) {
    vec3 target = vec3((2.0 * pixel - size) / size.y * camera.tangent, -1.0) * camera.focus;
    vec3 lens = vec3(randomInDisc() * camera.aperture, 0.0);
    return Ray((camera.toWorld * vec4(lens, 1.0)).xyz, mat3(camera.toWorld) * normalize(target - lens));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (any(greaterThanEqual(pixel, size)))
        return;
    seed = uint(pixel.y * size.x + pixel.x) * 9781u + camera.frame * 6271u;
    vec3 color = vec3(0.0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 jitter = (vec2(i & 1, i >> 1) + vec2(random(), random())) * 0.5;
        color += min(radiance(cameraRay(vec2(pixel) + jitter, vec2(size))), 100.0) * 0.25;
    }
    vec3 history = camera.frame == 0u ? color : imageLoad(film, pixel).rgb;
    imageStore(film, pixel, vec4(mix(history, color, 1.0 / float(camera.frame + 1u)), 1.0));
}
