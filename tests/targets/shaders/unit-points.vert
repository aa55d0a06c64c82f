// There is no position either, as before a tessellation stage.
#version 450
layout(location = 0) out float o;
void main() {
    gl_PointSize = 1;
    o = gl_VertexIndex;
}
