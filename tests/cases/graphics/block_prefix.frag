// The fragment stage declares all of a struct in a block.
#version 450
struct Params { vec4 shift; float exposure; };
layout(set=0, binding=0) uniform Block { Params params; };
layout(location=0) out vec4 color;
void main() { color = params.shift * params.exposure; }
