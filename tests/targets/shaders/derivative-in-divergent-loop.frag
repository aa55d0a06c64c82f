// The coordinate differs from one iteration to the next, so nothing can be hoisted.
// warns: derivative-in-divergent-loop.frag:11
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform sampler2D t;
void main() {
    o = v;
    for (int k = 0; k < (i.x & 3); k++)
        o = texture(t, o.xy);
}
