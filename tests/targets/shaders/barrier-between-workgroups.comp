// refused: a barrier that orders memory between workgroups
// refused: --assume=workgroup-scope
#version 450
layout(binding = 0) coherent buffer B {
    uint ready, data;
};
void main() {
    data = 1;
    memoryBarrierBuffer();
    atomicAdd(ready, 1u);
}
