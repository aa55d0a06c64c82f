// Whole structs, arrays and matrices of both orders, in both kinds of buffer.
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const int COUNT = 3;

struct Inner { vec3 v; float f; mat2x3 m; int small[3]; };
struct Outer { uint tag; Inner inner[2]; vec2 large[20]; };

layout(std140, binding = 0) uniform Constants {
    uint pick;
    Outer outer;
    layout(row_major) mat3x4 rows[2];
    vec4 tail[COUNT];
} constants;
layout(std430, binding = 1) buffer Data {
    Outer first;
    layout(row_major) Outer second;
    layout(row_major) mat3x4 rows;
    mat4x3 columns;
    uint count;
    Inner rest[];
} data;

void main() {
    uint i = constants.pick & 1u, j = constants.pick % 3u;
    data.second = data.first;
    data.first.inner[i] = constants.outer.inner[1u - i];
    data.first.large = constants.outer.large;
    data.rows[j] = constants.rows[i][2u - j] + constants.tail[COUNT - 1];
    data.rows[i][j] += constants.rows[1][j][i];
    data.columns = transpose(data.rows);
    data.second.inner[i].m[i][j] = constants.outer.inner[i].v[j];
    data.count = data.rest.length();
    if (data.rest.length() > 1)
        data.rest[i] = data.second.inner[0];
}
