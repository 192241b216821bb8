// A depth that is written after early tests has no effect, and can still be read back.
#version 450
layout(early_fragment_tests) in;
layout(location=0) in float shade;
layout(location=0) out vec4 color;
void main() { gl_FragDepth = shade; color = vec4(gl_FragDepth * 2.0); }
