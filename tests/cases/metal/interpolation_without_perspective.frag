// Linear varyings, at the centroid and at the sample.
#version 450
layout(location = 0) noperspective centroid in vec2 inside;
layout(location = 1) noperspective sample in vec2 own;
layout(location = 0) out vec4 color;
void main() { color = vec4(inside, own); }
