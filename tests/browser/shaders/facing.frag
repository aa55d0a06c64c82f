// All that would show a picture drawn upside down: the facing, FragCoord and a slope in y.
#version 450
layout(location = 0) in vec4 tone;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(gl_FrontFacing, gl_FragCoord.y / 32.0, 16.0 * dFdy(tone.x), tone.y);
}
