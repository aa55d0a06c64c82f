// also for: essl glsl hlsl
#version 450
#extension GL_EXT_debug_printf : require
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    debugPrintfEXT("%f", v.x);
    o = v;
}
