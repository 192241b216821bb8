#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec3 color;
layout(location = 0) out Corner { vec3 color; flat int number; } corner;
layout(location = 2) out mat2 turn;
void main() {
    corner.color = color;
    corner.number = gl_VertexIndex;
    turn = mat2(color.xy, position.zw);
    gl_Position = position;
}
