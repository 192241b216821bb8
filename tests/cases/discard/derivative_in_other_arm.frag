// Where an optimiser puts what follows a discard. The second `if` discards in both arms.
// draws: 2
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
void main() {
    uint x = uint(gl_FragCoord.x);
    if (x % 2u == 0u) {
        if (x % 4u == 0u) discard; else discard;
    } else {
        color = vec4(dFdxFine(2.0 * ramp[x]));
    }
}
