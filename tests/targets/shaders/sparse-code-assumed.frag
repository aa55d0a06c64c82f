// flags: --assume=resident-texels,no-min-lod
#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform sampler2D t;
void main() {
    if (!sparseTexelsResidentARB(sparseTextureClampARB(t, v.xy, v.z, o)))
        o = vec4(1, 0, 1, 1);
}
