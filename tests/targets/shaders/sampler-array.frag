// SPIRV-Cross cannot combine a texture with a sampler that is picked at run time.
// also for: essl glsl
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform texture2D t;
layout(binding = 1) uniform sampler samplers[3];
layout(binding = 2) uniform U {
    int pick;
};
void main() {
    o = texture(sampler2D(t, samplers[pick]), v.xy);
}
