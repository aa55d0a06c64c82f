// Arrays of buffers and of combined samplers, indexed by a loop and by an override.
#version 450
layout(local_size_x = 8) in;
layout(constant_id = 7) const int choice = 0;
layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 3) uniform Table { vec4 rows[4]; } tables[3];
layout(binding = 4) uniform sampler2D pictures[3];

void main() {
    int i = int(gl_LocalInvocationIndex);
    for (int which = 0; which < 3; which++) {
        vec4 texel = round(255 * texelFetch(pictures[which], ivec2(i, which), 0));
        results[4 * i + which] = tables[2 - which].rows[i % 4] + texel;
    }
    results[4 * i + 3] = tables[choice % 3].rows[1] + textureSize(pictures[choice % 3], 0).x;
}
