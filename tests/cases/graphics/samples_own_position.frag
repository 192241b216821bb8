// A shader that runs for each sample has that sample's position in gl_FragCoord.
#version 450
layout(location=0) out vec4 color[2];
void main() {
    vec4 mine = vec4(equal(ivec4(gl_SampleID), ivec4(0, 1, 2, 3)));
    color[0] = mine * fract(gl_FragCoord.x);
    color[1] = mine * fract(gl_FragCoord.y);
}
