// One memory barrier stands beside a control barrier, and one alone.
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer B {
    uint data[];
};
shared uint tile[8];
void main() {
    uint k = gl_LocalInvocationIndex;
    tile[k] = data[k];
    memoryBarrierShared();
    barrier();
    data[8 + k] = tile[7 - k];
    memoryBarrierBuffer();
    data[16 + k] = k;
}
