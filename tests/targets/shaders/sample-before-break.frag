// The trips are bounded, but the break parts the quad, so unrolling would only hide the fault.
// warns: as it takes a derivative
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform sampler2D t;
void main() {
    o = v;
    for (int k = 0; k < 4; k++) {
        if (texture(t, o.xy).x > 0.5)
            break;
        o += 0.25;
    }
}
