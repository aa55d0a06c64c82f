// Arrays that are copied and then indexed, with no write between, need no memory of their own.
// env: vulkan1.2
// flags: -O
// flags: -Os
// keep: OpVariable .* Function
// count: 0
// expect: dst[0..1] = 41 14
#version 460
struct Row { uint left[30]; uint right[30]; };
layout(binding = 0) readonly buffer Src { Row rows[]; };
layout(binding = 1) buffer Dst { uint dst[]; };
shared uint doubled[32];

uint both(Row row, uint at) { return row.left[at] + row.right[at + 1u]; }
uint pick(uint values[32], uint at) { return values[at]; }

void main() {
    dst[0] = both(rows[dst[1]], rows[0].left[5]);
    for (uint i = 0u; i < rows[0].right[2]; i++) doubled[i] = 2u * i;
    barrier();
    dst[1] = pick(doubled, rows[0].left[7]);
}
