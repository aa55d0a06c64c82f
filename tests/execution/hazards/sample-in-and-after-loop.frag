// A branch reuses the sample taken before it. One taken in a loop had only those of its quad that
// were still in the loop, so the sample after the loop is taken again.
// flags: -O
// keep: OpImageSampleImplicitLod
// count: 3
#version 460
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;

void main() {
    color = texture(first, at);
    if (at.x > 0.5) color *= texture(first, at);
    do color += texture(second, at) + 1.0;
    while (color.x < at.y);
    color *= texture(second, at);
}
