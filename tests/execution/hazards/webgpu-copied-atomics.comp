// Atomics work on a vector's lane and on members of what is also copied whole. The buffer is
// repacked as unsigned words, though its minimum is signed.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
// expect: dst[0..4] = 1 7 4294967292 11 9
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1) coherent buffer Dst { ivec4 sums; int before; };
struct Tally { uvec2 pair; float weight; uint bins[12]; };
shared Tally tallies[2];

void main() {
    Tally given;
    given.pair = uvec2(src[1], src[2]);
    given.weight = 1.0;
    for (int i = 0; i < 12; i++) given.bins[i] = src[i];
    tallies = Tally[](given, given);
    atomicAdd(tallies[src[1]].pair.y, 5u);
    atomicMax(tallies[1].bins[src[3]], 9u);
    Tally taken = tallies[1];
    sums = ivec4(taken.pair, taken.bins[3], taken.bins[11]);
    before = atomicMin(sums.z, -int(src[4]));
}
