// The vertex stage declares only the start of a struct in a block.
#version 450
struct Params { vec4 shift; };
layout(set=0, binding=0) uniform Block { Params params; };
layout(location=0) in vec4 pos;
void main() { gl_Position = pos + 0.1 * params.shift; }
