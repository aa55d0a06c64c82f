// A uniform block gets no holes, which SPIRV-Cross cannot write.
// flags: -Os
// consumer: glsl essl hlsl msl
#version 450
struct Light { vec4 place; vec4 tint; float range; float falloff; };
layout(set = 0, binding = 0) uniform Frame { mat4 view; vec4 fog; Light lights[4]; float time; float exposure; };
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;

void main() { color = lights[which].tint * lights[which].falloff * exposure; }
