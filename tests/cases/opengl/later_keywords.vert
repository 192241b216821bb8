#version 120
struct patch { vec2 flat; float precise; };
attribute vec4 buffer;
uniform patch shared;
varying vec2 sample;
float uint(float layout) { return layout * 2.0; }
void main() {
    float smooth = shared.precise, case = 0.5, uvec2[2];
    uvec2[1] = uint(smooth) + case;
    sample = shared.flat * buffer.zw + uvec2[1];
    gl_Position = buffer;
}
