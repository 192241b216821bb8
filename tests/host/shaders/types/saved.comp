#version 450
layout(local_size_x = 1) in;
struct Stop { float at; };
layout(binding = 0) uniform Preset { float gain; mat3 turn; float taps[2]; vec4 curve[40]; Stop stop; } preset;
void main() {}
