// hlsl warns: the built-in PointSize
// hlsl warns: it needs --assume=unit-point-size
// essl warns: ClipDistance
#version 450
layout(location = 0) in vec4 particle;

void main() {
    gl_PointSize = particle.w;
    gl_ClipDistance[0] = particle.y;
    gl_Position = vec4(particle.xyz, 1);
}
