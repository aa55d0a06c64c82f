// -O reuses the loop's loads of the texture and the sampler after it.
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform sampler2D t;
void main() {
    o = v;
    int k = 0;
    do
        o += textureLod(t, o.xy, 0) + texelFetch(t, ivec2(k), 0) + textureSize(t, 0).x;
    while (o.x < 1 && ++k < 4);
    o += textureLod(t, o.zw, 0) + texelFetch(t, ivec2(k + 1), 0) + textureSize(t, 1).y;
}
