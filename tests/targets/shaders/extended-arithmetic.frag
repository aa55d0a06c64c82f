// Each half of each operation reaches the output unrounded.
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(location = 1) out uvec4 u;
layout(location = 2) out ivec4 s;
void main() {
    uvec2 a = floatBitsToUint(v.xy), b = floatBitsToUint(v.zw);
    uint carry, borrow;
    uvec2 high, low;
    umulExtended(a, b, high, low);
    u = uvec4(high ^ low, uaddCarry(a.x, b.x, carry), usubBorrow(a.y, b.y, borrow));
    ivec2 signed_high, signed_low;
    imulExtended(ivec2(a), ivec2(b), signed_high, signed_low);
    s = ivec4(signed_high, signed_low);
    o = vec4(carry, borrow, 0, 0);
}
