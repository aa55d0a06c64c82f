// Two clip planes, for a device without the feature.
// flags: --flatten-interfaces --move-clip-distances=2
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 place;
out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[2];
};

void main() {
    gl_Position = position;
    place = position.xy;
    gl_ClipDistance[0] = 0.7 * position.w - position.x - 0.31 * position.y;
    gl_ClipDistance[1] = 0.8 * position.w + position.y;
}
