// The residency code is never tested.
// also for: essl hlsl msl
#version 450
#extension GL_ARB_sparse_texture2 : require
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform sampler2D t;
void main() {
    sparseTextureARB(t, v.xy, o);
}
