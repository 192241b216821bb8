#version 460
layout(push_constant) uniform Stripe { float left; float blue; };
layout(location = 0) out vec4 color;
void main() {
    int corner = gl_VertexIndex - gl_BaseVertex;
    gl_Position = vec4(left + 4.0 * float(corner & 1), 4.0 * float(corner >> 1) - 1.0, 0, 1);
    color = vec4(float(gl_BaseInstance) / 255.0, float(gl_BaseVertex) / 255.0, blue, 1);
}
