// Stores through variable indices that FXC cannot address.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };

struct Rows { uvec2 rows[3]; };

void main() {
    Rows all = Rows(uvec2[](uvec2(1), uvec2(2), uvec2(3)));
    all.rows[words[0] % 3u][words[1] & 1u] = words[2];
    for (uint i = 0u; i < 6u; i++)
        words[i] = all.rows[i / 2u][i & 1u];
}
