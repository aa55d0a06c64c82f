// flags: --assume=wider-formats
#version 450
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) uniform readonly image2D formatless;
layout(binding = 1, r11f_g11f_b10f) uniform image2DArray packed_floats;
layout(binding = 2, rg16ui) uniform uimageCube counts;
layout(binding = 3, rg16f) uniform image2D motion;
layout(binding = 4, r8i) uniform iimage3D marks;
void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    vec4 sum = imageLoad(formatless, imageSize(formatless) - 1 - at.xy) + imageLoad(packed_floats, at);
    imageStore(motion, at.xy, sum);
    imageStore(marks, at, ivec4(imageLoad(counts, at).yxzw));
}
