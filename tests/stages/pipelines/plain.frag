#version 450
layout(location = 0) in vec4 unread;
layout(location = 1) in vec4 uv;
layout(location = 2) in vec3 ambient;
layout(location = 3) in vec2 sameUv;
layout(location = 4) flat in vec2 flatUv;
layout(location = 6) in Extras { mat2 turn; float unused; flat int index; vec4 opaque; } extras;
layout(location = 12) in float steps[3];
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D picture;

void main() {
    color = texture(picture, uv.yw) * extras.opaque + vec4(ambient, steps[extras.index]);
    color.xy += sameUv * 0.5 + flatUv * 0.25 + extras.turn[1] * 0.125;
    color.z += interpolateAtOffset(uv, vec2(0.25)).w;
}
