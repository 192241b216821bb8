// The same with floats, which the comparison's tolerance cannot tell from halves.
#version 450
layout(location=0) in vec3 shade;
layout(location=0) out vec4 color;
void main() { color = vec4(shade * 0.5, 1.0); }
