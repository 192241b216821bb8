#version 330
flat out ivec2 ids;
void main() {
    float turn = float(gl_VertexID) * 2.3 + float(gl_InstanceID);
    gl_Position = vec4(cos(turn), sin(turn), 0.0, 1.0 + float(gl_VertexID) / 16.0);
    ids = ivec2(gl_VertexID, gl_InstanceID);
}
