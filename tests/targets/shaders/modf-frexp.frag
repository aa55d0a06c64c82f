// naga reads neither, in either form.
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 o;
layout(location = 1) out vec4 whole;
layout(location = 2) out vec4 fraction;
layout(location = 3) out ivec4 exponent;
void main() {
    o = modf(v, whole);
    fraction = frexp(vec4(v.xyz, intBitsToFloat(i.x)), exponent);
}
