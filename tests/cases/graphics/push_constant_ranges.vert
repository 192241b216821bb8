// Each stage has its own range of the push constants (first range).
#version 450
layout(push_constant) uniform Place { mat2 turn; float lift[2]; } place;
layout(location=0) in vec4 pos;
void main() { gl_Position = vec4(place.turn * pos.xy, place.lift[gl_VertexIndex % 2], pos.w); }
