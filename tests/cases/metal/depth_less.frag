// A depth that only shrinks.
#version 450
layout(depth_less) out float gl_FragDepth;
void main() { gl_FragDepth = gl_FragCoord.z * 0.5; }
