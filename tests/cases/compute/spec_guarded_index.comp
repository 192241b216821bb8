#version 450
// With two taps, the constant index 2 is past the end but never used.
layout(local_size_x = 1) in;
layout(constant_id = 0) const int TAPS = 4;
layout(binding = 0) readonly buffer In { uint given[]; };
layout(binding = 1) buffer Out { uint result[]; };
shared uint taps[TAPS];

void main() {
    for (int i = 0; i < TAPS; i++) taps[i] = given[0] + i;
    barrier();
    result[0] = taps[1] + (TAPS > 2 ? taps[2] : 0u);
}
