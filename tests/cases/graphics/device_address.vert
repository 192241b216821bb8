// Vertices that are pulled through a buffer device address.
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Mesh;
layout(buffer_reference, std430) buffer Mesh { Mesh finer; mat3 turn; vec3 corners[]; };
layout(push_constant) uniform Roots { Mesh mesh; };
void main() {
    gl_Position = vec4(mesh.turn * mesh.finer.corners[gl_VertexIndex], 1.0); // refused: address
}
