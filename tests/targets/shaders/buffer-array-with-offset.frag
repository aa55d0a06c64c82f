// ESSL 310 has neither a variable index into blocks nor an offset qualifier.
// also for: essl
#version 450
layout(location = 0) out vec4 o;
layout(binding = 0) uniform Material {
    vec4 colour;
}
materials[2];
layout(binding = 2) uniform U {
    layout(offset = 32) int pick;
};
void main() {
    o = materials[pick].colour;
}
