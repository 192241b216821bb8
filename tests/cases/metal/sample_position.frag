// The position of the sample, in a function, and with nothing else that asks for the sample.
#version 450
layout(location=0) out vec4 color;
vec2 within_pixel() { return gl_SamplePosition; }
void main() { color = vec4(within_pixel(), gl_FragCoord.xy); }
