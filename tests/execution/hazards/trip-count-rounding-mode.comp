// Rounding to nearest gives 5 trips. Toward zero, as the shader asks, there are 6.
// keep: OpLoopMerge|OpStore .* %uint_6$
#version 460
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4468], 4463, 32); // RoundingModeRTZ
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint trips = 0u;
    for (float x = 0.0; x < 0.5; x += 0.1) trips++;
    dst[0] = trips;
}
