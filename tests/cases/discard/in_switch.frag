// An optimiser lets the one case that completes define `scale` for all that follows.
// draws: 4
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
void main() {
    uint x = uint(gl_FragCoord.x);
    float scale;
    switch (x % 2u) {
    case 1u: scale = ramp[x] - ramp[x - 1u] + 3.0; break;
    default: discard;
    }
    color = vec4(scale * dFdxFine(ramp[x]));
}
