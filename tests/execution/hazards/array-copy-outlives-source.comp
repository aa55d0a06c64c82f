// A copy of an array is read after its source has changed: at once, on a later trip, and through
// another view of the buffer. Only the first may be read in place.
// expect: dst[0..4] = 2 9 2 2 9
#version 460
layout(binding = 0) readonly buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };
layout(binding = 1) buffer View { uint head[4]; };
shared uint cells[4];

void main() {
    for (uint i = 0u; i < src[4]; i++) cells[i] = src[i];
    uint unchanged[4] = cells;
    dst[0] = unchanged[src[2]];

    uint looped[4] = cells, sum = 0u;
    for (uint i = 0u; i < src[3]; i++) {
        sum += looped[src[3]];
        cells[src[3]] = 50u;
    }
    dst[1] = sum;

    uint overwritten[4] = cells;
    if (src[1] == 1u) cells[src[2]] = 70u;
    dst[2] = overwritten[src[2]];
    dst[3] = cells[src[2]] - 68u;

    uint viewed[4];
    viewed = head;
    dst[src[1]] = 1u;
    dst[4] = viewed[src[1]];
    dst[1] = sum;
}
