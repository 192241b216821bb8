// % of negative numbers by constants, which takes shorter code than by a variable.
// ADVISORY: negative operands need VK_KHR_maintenance8.
#version 450
layout(binding = 0) readonly buffer Input { int x[4]; };
layout(binding = 1) buffer Output { int r[20]; };
void main() {
    for (int i = 0; i < 4; i++) {
        r[5 * i] = x[i] % 1;
        r[5 * i + 1] = x[i] % 8;
        r[5 * i + 2] = x[i] % 7;
        r[5 * i + 3] = x[i] % -8;
        r[5 * i + 4] = x[i] % 0x40000000;
    }
}
