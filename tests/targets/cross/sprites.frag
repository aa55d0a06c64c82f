// hlsl warns: the built-in PointCoord
// hlsl warns: derivatives in loops that may diverge
// essl warns: cube arrays, in 'skies'; it needs ESSL 320
#version 450
layout(binding = 0) uniform samplerCubeArray skies;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(gl_PointCoord, 0, 1);
    while (color.x < 0.9)
        color += texture(skies, color);
}
