// -O reuses the loop's access chain after it, where naga cannot see it.
#version 450
layout(binding = 0) buffer B {
    uint slot, data[];
};
void main() {
    uint k = slot & 3;
    do
        data[k] += atomicAdd(slot, 1u);
    while (data[k] < 5 && (slot & 7) != 0);
    atomicAdd(data[k], 1u);
}
