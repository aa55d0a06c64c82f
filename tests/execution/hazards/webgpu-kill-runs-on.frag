// Only a discard ends this function's last path, and the largest float is a constant.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float kept(float alpha) {
    if (alpha > 0.5) return min(alpha, 3.402823466e38);
    discard;
}

void main() { color = vec4(kept(uv.x)); }
