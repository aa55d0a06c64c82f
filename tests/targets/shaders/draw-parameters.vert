// also for: essl glsl hlsl
#version 450
#extension GL_ARB_shader_draw_parameters : require
#extension GL_EXT_multiview : require
void main() {
    gl_Position = vec4(gl_BaseVertexARB, gl_BaseInstanceARB, gl_DrawIDARB, gl_ViewIndex);
}
