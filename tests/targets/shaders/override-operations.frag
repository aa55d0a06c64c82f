// The overrides stay open, but for the one that sizes an array.
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 o;
layout(constant_id = 0) const int count = 3;
layout(constant_id = 1) const int bias = 4;
layout(constant_id = 2) const bool flip = true;
const ivec2 pair = ivec2(bias * 2, flip ? 1 : -bias);
void main() {
    float weights[count + 1];
    for (int k = 0; k <= count; k++)
        weights[k] = v[k];
    o = vec4(pair, weights[i.x & 3], 0);
}
