#version 330
in vec4 position;
// More are written than a device has locations for, and few are read.
out vec4 a[10], b[10], c[10];
out vec2 last;
void main() {
    gl_Position = position;
    for (int i = 0; i < 10; i++) { a[i] = position; b[i] = position * 2.0; c[i] = position * 3.0; }
    last = position.zw;
}
