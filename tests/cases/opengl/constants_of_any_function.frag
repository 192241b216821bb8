#version 300 es
precision highp float;
const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8) * 2.0;
const mat2 BACK = inverse(TURN), OTHER = transpose(BACK);
const vec2 AXIS = OTHER[0] * tanh(0.5);
const int COUNT = 2;
out vec4 color;
void main() {
    const float AREA = determinant(BACK);
    float parts[COUNT] = float[](AREA, float(floatBitsToInt(1.0) >> 23));
    color = vec4(AXIS, parts[0], parts[1]);
}
