#version 450
layout(triangles) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) in vec4 shade[];
layout(location = 0) out vec4 outline;
void main() {
    for (int index = 0; index < 4; index++) {
        gl_Position = gl_in[index % 3].gl_Position;
        outline = shade[index % 3];
        EmitVertex();
    }
}
