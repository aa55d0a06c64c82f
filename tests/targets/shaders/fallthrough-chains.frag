// Two chains, one through the default, with a loop, a break and a continue among the cases.
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 o;
void main() {
    o = v;
    for (int k = 0; k < 4; k++) {
        switch (i[k] & 7) {
        case 0:
        case 6:
            o.x += 1;
            if (o.y > 0)
                break;
        default:
            o.y += 2;
        case 1:
            for (int n = 0; n < k; n++)
                o.z += 3;
            if (o.w > 0)
                continue;
        case 2:
            o.w += 4;
            break;
        case 3:
            o *= 2;
        case 4:
            o -= 1;
        }
        o = o.yzwx;
    }
}
