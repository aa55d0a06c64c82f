// An integer output lacks Flat, and only the member of a buffer is read-only.
// flags: --target=webgpu -Werror
// flags: -O --target=webgpu -Werror
#version 450
layout(location = 0) out ivec2 cell;
layout(binding = 0) buffer Cells { readonly ivec2 cells[]; };

void main() {
    cell = cells[gl_VertexIndex];
    gl_Position = vec4(0);
}
