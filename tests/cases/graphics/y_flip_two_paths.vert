// Like y_flip_early_return.vert, with both paths on the screen and the position read back.
#version 450
layout(location=0) in vec4 pos;
layout(location=0) out float height;
void main() {
    gl_Position = pos;
    height = gl_Position.y;
    if (gl_VertexIndex % 2 == 0) return;
    gl_Position.y += 0.25;
}
