// The demote keeps a stride of zero, and a limit of four billion, from the loops.
// draws: 15
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
float ten() {
    float sum = 0.0;
    for (int i = 0; i < int(ramp[0]); i++) sum += 1.0;
    return sum;
}
void main() {
    uint x = uint(gl_FragCoord.x), steps = 0u;
    float stride = float(x % 2u);
    if (stride == 0.0) demote;
    for (float t = 0.0; t < 5.0; t += stride) steps++;
    for (uint i = 0u; i < x % 2u - 1u; i++) steps += uint(ramp[i % 4u]);
    color = vec4(float(steps) + ten());
}
