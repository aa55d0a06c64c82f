// WGSL refuses an infinity that it can foresee.
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
const vec2 limits = vec2(-1.0 / 0.0, 1.0 / 0.0);
float nearest = 1.0 / 0.0;
void main() {
    nearest = min(nearest, v.z);
    o = vec4(max(v.xy, limits), nearest, 0);
}
