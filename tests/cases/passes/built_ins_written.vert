#version 450
// A written clip distance stays. A point size of 1 is what WebGPU has anyway.
// pass: interface wgsl
// stays: BuiltIn ClipDistance
// goes: BuiltIn PointSize
// emits: @builtin(clip_distances)
// pass: interface msl
// stays: BuiltIn PointSize
// emits: [[point_size]]
layout(location = 0) in vec4 at;
void main() { gl_Position = at; gl_ClipDistance[0] = at.x; gl_PointSize = 1.0; }
