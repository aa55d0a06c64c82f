// refused: the built-in PointSize
// refused: --assume=unit-point-size
#version 450
void main() {
    gl_PointSize = 8;
    gl_Position = vec4(1);
}
