// Fetch offsets, projections, four gather offsets, and a size whose layer count goes unused.
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform sampler2DArrayShadow shadows;
const ivec2 corners[4] = {{-1, -1}, {1, -1}, {-1, 1}, {2, 2}};
void main() {
    o = texelFetchOffset(layers, i.xyz, 0, ivec2(1, -1)) + textureProj(t, v);
    o += textureGatherOffsets(t, v.xy, corners);
    ivec3 size = textureSize(layers, 0);
    o.x += size.y + textureGrad(shadows, v, vec2(0), vec2(0));
}
