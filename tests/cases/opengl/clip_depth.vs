#version 330 core
// Parts of the triangles lie before the near plane, behind the far plane, and between -1 and 0.
in vec4 position;
void place() { gl_Position = vec4(position.xy, position.z * 5.0 - 2.5, position.w); }
void main() {
    place();
    if (gl_VertexID % 2 == 0) return;
    gl_Position.x = -gl_Position.x;
}
