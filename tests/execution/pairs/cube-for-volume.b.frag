// One samples a 3D texture and the other a cube.
#version 460
layout(binding = 0) uniform samplerCube image;
layout(location = 0) in vec3 uvw;
layout(location = 0) out vec4 color;

void main() {
    color = texture(image, uvw);
}
