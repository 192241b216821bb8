#version 450
// pass: interface wgsl
// goes: BuiltIn PointSize
// goes: BuiltIn ClipDistance
// goes: BuiltIn CullDistance
// stays: BuiltIn Position
// pass: interface msl
// goes: BuiltIn PointSize
// omits: clip_distance
layout(location = 0) in vec4 at;
void main() { gl_Position = at; }
