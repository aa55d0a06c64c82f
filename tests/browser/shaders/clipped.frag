// Samples that only unrolling, and a demotion for the discard, can bring into uniform control flow.
#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D picture;

void main() {
    if (place.x < -0.8)
        discard;
    color = vec4(place, 0.0, 1.0);
    for (int i = 0; i < 2; i++) {
        if (place.y < 0.5)
            for (int j = 0; j < 2; j++)
                color += 0.2 * texture(picture, place + 0.1 * vec2(i, j));
    }
}
