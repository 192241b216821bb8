// A fragment reads its layer and its viewport, and writes a stencil value and a depth that only grows.
#version 450
#extension GL_ARB_shader_stencil_export : require
layout(location = 0) out ivec2 color;
layout(depth_greater) out float gl_FragDepth;
void main() {
    color = ivec2(gl_Layer, gl_ViewportIndex);
    gl_FragStencilRefARB = int(gl_FragCoord.x);
    gl_FragDepth = gl_FragCoord.z + 0.25;
}
