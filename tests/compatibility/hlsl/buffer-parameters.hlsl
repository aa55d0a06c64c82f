// stage: comp
// reads: source target
StructuredBuffer<uint> source;
RWStructuredBuffer<uint> target;
groupshared uint total;

uint fetch(StructuredBuffer<uint> from, uint at) { return from[at]; }
void put(RWStructuredBuffer<uint> to, uint at, uint value) { to[at] = value; }

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    total = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(total, fetch(source, id));
    GroupMemoryBarrierWithGroupSync();
    put(target, id, total);
}
