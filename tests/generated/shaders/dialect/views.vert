#version 450
#extension GL_EXT_multiview : require
layout(location = 0) flat out uint fromVertex;

void main() {
    fromVertex = 10 * (gl_ViewIndex + 1);
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
