// A device may flush denormals to zero, so the number of trips is not known.
// keep: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint trips = 0u;
    [[unroll]] for (float x = 1e-36; x > 0.0; x *= 0.25) trips++;
    dst[0] = trips;
}
