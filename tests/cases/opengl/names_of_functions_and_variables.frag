#version 110
// GLSL 1.10 keeps the two apart.
varying vec2 uv;
float r(float x) { return x * 3.0; }
void main() {
    float r = r(uv.r);
    gl_FragColor = vec4(r, r(r), uv.g, 1.0);
}
