// Once inlined, the arguments are loads before a loop that changes what they read.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };

void fill(const uint first, const uint count) {
    for (uint i = 0u; i < count; i++) {
        words[8u + i] = first;
        words[0] += 5u;
    }
}

void main() { fill(words[0], (words[1] & 3u) + 2u); }
