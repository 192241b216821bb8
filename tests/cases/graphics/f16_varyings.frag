// Half floats from the previous stage and into the target.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location=0) in f16vec3 shade;
layout(location=0) out f16vec4 color;
void main() { color = f16vec4(shade * 0.5hf, 1.0hf); }
