#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(binding = 1) uniform sampler2D heights;
layout(location = 0) in vec3 own[];
layout(location = 1) in vec3 mixed[];
layout(location = 2) patch in Shared { vec2 bend; float number; } whole;
layout(location = 0) out vec4 shade;
void main() {
    vec3 at = gl_TessCoord;
    gl_Position = at.x * gl_in[0].gl_Position + at.y * gl_in[1].gl_Position + at.z * gl_in[2].gl_Position;
    gl_Position.xy += whole.bend * at.x * at.y * textureLod(heights, at.xy, 0.0).x;
    shade = vec4(own[0] * at.x + mixed[1] * at.y, whole.number / 64.0 + gl_TessLevelOuter[1] / 16.0);
}
