// Inlining makes each return a break of a switch (0). One continue stands in a switch.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };

uint find(uint wanted) {
    if (wanted > 3u) {
        for (uint i = 0u; i < 8u; i++) {
            switch (words[i] & 3u) {
            case 0u: continue;
            case 1u: wanted++;
            default: break;
            }
            if ((words[i] & 15u) == wanted) return i;
        }
        words[15]++;
    }
    return 99u;
}

void main() { words[14] = find(words[9] & 15u) + 100u * find(words[10] & 15u); }
