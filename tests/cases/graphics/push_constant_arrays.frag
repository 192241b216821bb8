// Push constants with arrays, which WGSL's immediates cannot hold, and with a misaligned vector.
#version 450
#extension GL_EXT_scalar_block_layout : require
struct Lamp { float power; vec2 at; };
layout(push_constant, scalar) uniform Setup {
    float gain;
    vec3 tint;
    float weights[6];
    Lamp lamps[2];
    layout(row_major) mat2x3 turn;
} setup;
layout(location=0) out vec4 color[2];
void main() {
    int cell = int(gl_FragCoord.x);
    Lamp lamp = setup.lamps[cell % 2];
    float weights[6] = setup.weights;
    color[0] = vec4(setup.tint * setup.gain, setup.weights[cell % 6] + weights[5 - cell % 6]);
    color[1] = vec4(setup.turn * lamp.at + setup.turn[cell % 2], lamp.power + setup.lamps[1].at.y);
}
// differs from SPIRV-Cross: it cannot copy an array out of push constants.
