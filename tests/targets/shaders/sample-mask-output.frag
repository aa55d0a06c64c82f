// naga refuses this array-typed SampleMask output.
// tint-rules refuses: the scalar SampleMask that naga needs is not valid for Vulkan.
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = v;
    gl_SampleMask[0] = 1;
}
