// A weighted blur and a sorting network on a local array, chosen by specialization constants.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) in vec2 taps[5];
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Scene { mat4 transform; layout(row_major) mat3 grading; };
layout(binding = 1) uniform sampler2D picture;
layout(constant_id = 0) const bool GRADED = true;
layout(constant_id = 1) const int RANK = 2;

const float WEIGHTS[5] = float[](0.0625, 0.25, 0.375, 0.25, 0.0625);

void order(inout float low, inout float high) {
    float least = min(low, high);
    high = max(low, high);
    low = least;
}

void main() {
    float alphas[5];
    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < 5; i++) {
        vec4 texel = texture(picture, taps[i]);
        sum += texel.rgb * WEIGHTS[i];
        alphas[i] = texel.a;
    }
    [[unroll]] for (int end = 4; end > 0; end--)
        [[unroll]] for (int i = 0; i < end; i++)
            order(alphas[i], alphas[i + 1]);
    color = vec4(GRADED ? grading * sum : sum, alphas[RANK]);
}
