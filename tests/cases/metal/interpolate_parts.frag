// What is interpolated may be an element chosen at run time, a component, a member, or flat.
#version 450
layout(location=0) flat in int chosen;
layout(location=1) in vec2 pair[2];
layout(location=3, component=2) in vec2 upper;
layout(location=4) in Block { flat float steady; noperspective vec3 sloped; } block;
layout(location=0) out vec4 color[2];
void main() {
    color[0] = vec4(interpolateAtCentroid(pair[chosen % 2]), interpolateAtSample(upper, 1));
    color[1] = vec4(interpolateAtCentroid(block.steady), interpolateAtCentroid(block.sloped[chosen]), 0.0, 1.0);
}
// differs from SPIRV-Cross: it cannot choose an interpolant at run time.
