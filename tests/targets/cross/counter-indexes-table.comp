// After -O the body is the continue block, and the counter steps before the sum has used it.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint copy[5] = uint[](words[0], words[1], words[2], words[3], words[4]);
    uint sum = 0u;
    for (int i = 0; i < int(words[5] & 3u); i++)
        sum += copy[i] * words[8 + i];
    words[0] = sum;
}
