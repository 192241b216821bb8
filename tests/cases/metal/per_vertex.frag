// Inputs that are given for each vertex, beside the barycentric coordinates.
#version 450
#extension GL_EXT_fragment_shader_barycentric : require
layout(location=0) pervertexEXT in vec2 uv[];
layout(location=1) flat in int chosen;
layout(location=2) pervertexEXT in Block { uint id; float weight; } corners[];
layout(location=0) out vec4 color[2];
vec2 of_vertex(int index) { return uv[index]; }
void main() {
    vec3 weights = gl_BaryCoordEXT;
    color[0] = vec4(weights.x * uv[0] + weights.y * uv[1] + weights.z * uv[2], of_vertex(chosen));
    color[1] = vec4(corners[2].id, corners[1].weight, 0.0, 1.0);
}
// differs from SPIRV-Cross: it has no per-vertex inputs.
