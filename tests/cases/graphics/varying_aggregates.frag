// Arrays, structs and packed components between stages (reader).
#version 450
struct Corner { vec2 st; mat2 turn; float weights[2]; };
layout(location=0) in vec3 list[2];
layout(location=2) in Corner corner;
layout(location=7, component=0) in float low;
layout(location=7, component=1) in vec2 middle;
layout(location=8, component=2) flat in ivec2 high;
layout(location=0) out vec4 color[3];
void main() {
    int odd = int(gl_FragCoord.x) % 2;
    color[0] = vec4(list[odd], corner.weights[odd]);
    color[1] = vec4(corner.turn * corner.st, high);
    color[2] = vec4(low, middle, 0.0);
}
