#version 330
#define COUNT 3
struct Wave { vec2 direction; float heights[2]; bool is_on; };
uniform mat4 mvp;
uniform float time, unused, scales[COUNT];
uniform Wave waves[2];
in vec4 position;
out float height;
float rise(Wave wave) { return wave.is_on ? dot(wave.direction, position.xy) * wave.heights[1] : 0.0; }
void main() {
    height = time;
    for (int i = 0; i < waves.length(); i++) height += rise(waves[i]) * scales[i + 1];
    gl_Position = mvp * position;
}
