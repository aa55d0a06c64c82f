// WGSL has these functions for vectors alone, and no outer product.
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = vec4(normalize(v.x), faceforward(v.x, v.y, v.z), reflect(v.x, v.y), refract(v.x, v.y, v.z));
    o += outerProduct(v, v.xy)[1];
}
