// flags: --webgpu-features=f16
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(location = 1) out uint u;
void main() {
    f16vec2 h = f16vec2(v.xy) * 2.0hf;
    u = packFloat2x16(h);
    o = vec4(isnan(h.x));
}
