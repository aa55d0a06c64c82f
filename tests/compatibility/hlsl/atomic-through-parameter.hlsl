// stage: comp
// reads: hits misses
RWTexture2D<uint> hits, misses;

void count(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], 1); }

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    RWTexture2D<uint> image = hits;
    count(image, id);
    InterlockedMax(image[id], 4);
    image = misses;
    if (id.x > 0)
        InterlockedAdd(image[id], 2);
}
