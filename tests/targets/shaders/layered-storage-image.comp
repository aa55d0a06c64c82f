// naga aborts on this module, which declares no ivec2.
#version 450
layout(binding = 0, r32ui) uniform writeonly uimage2DArray layers;
void main() {
    imageStore(layers, ivec3(gl_GlobalInvocationID), uvec4(1));
}
