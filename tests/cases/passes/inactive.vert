#version 450
// The unwritten output stays for the next stage, and so does a struct that code still uses.
// pass: interface wgsl
// goes: OpName %spare
// stays: OpName %unwritten
// pass: inactive wgsl
// goes: OpName %idle
// goes: OpName %unsampled
// stays: OpName %Light
// omits: @group
// pass: inactive msl
// emits: unwritten_ [[user(locn0)]]
// omits: [[texture
struct Light { vec4 color; };
layout(binding = 0) uniform Idle { Light light; } idle;
layout(binding = 1) uniform sampler2D unsampled;
layout(location = 0) in vec4 at;
layout(location = 1) in vec4 spare;
layout(location = 0) out vec4 unwritten;
vec4 shade(Light light) { return light.color; }
void main() { gl_Position = shade(Light(at)); }
