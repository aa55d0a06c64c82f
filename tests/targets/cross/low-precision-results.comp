// ESSL makes each of these results lowp, and their product with them.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uvec2 none = uvec2(words[0] >> 31, words[1] >> 31);
    uvec2 product = uvec2(findLSB(none)) * uvec2(bitCount(uvec2(words[2], words[3])));
    words[0] = product.x;
    words[1] = product.y;
    words[2] = bitfieldInsert(0x6c5c00a2u, 0u, int(words[4] & 7u), 7);
}
