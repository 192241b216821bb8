// Derivatives of halves.
#version 450
#extension GL_AMD_gpu_shader_half_float : require
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color;
void main() { color = vec4(dFdx(f16vec2(uv)), fwidth(f16vec2(uv))); }
