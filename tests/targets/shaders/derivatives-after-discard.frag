// A call, a discard and a branch all stand between the samples and uniform flow.
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform sampler2D colour;
layout(binding = 1) uniform sampler2DShadow shadow;
float lit(vec3 position) {
    return position.z < 1 ? texture(shadow, position * 0.5) : 1;
}
void main() {
    if (v.w < 0)
        discard;
    o = texture(colour, v.xy * 2, v.z) * lit(v.xyz);
    if (v.x > 0)
        o.x += fwidth(v.y);
}
