// All five stages. The tint is constant from the first to the last, and the weights go nowhere.
#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 texCoord;
layout(location = 2) in vec4 weights;
layout(location = 0) out vec4 corner;
layout(location = 2) out vec4 uv;
layout(location = 4) out vec4 weight;
layout(location = 6) out vec3 tint;

void main() {
    corner = position;
    uv = texCoord;
    weight = weights;
    tint = vec3(0.5, 0.75, 1.0);
    gl_Position = weights * 2.0;
}
