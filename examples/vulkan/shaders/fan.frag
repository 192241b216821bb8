#version 450

// How many levels each channel has.
layout(constant_id = 0) const int LEVELS = 256;

layout(set = 0, binding = 3) uniform Grade {
    float gain;
    vec3 lift;
} grade;

layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 color;

void main() {
    float steps = float(LEVELS - 1);
    color = vec4(round(shade * grade.gain * steps) / steps + grade.lift, 1.0);
}
