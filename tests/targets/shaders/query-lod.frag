// WebGPU cannot query the level of detail: the refusal must name the instruction.
// refused: OpImageQueryLod, in function 'main'
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform texture2D t;
layout(binding = 1) uniform sampler s;
layout(binding = 2) uniform samplerShadow c;
void main() {
    o = textureQueryLod(sampler2D(t, s), v.xy).xyxy;
}
