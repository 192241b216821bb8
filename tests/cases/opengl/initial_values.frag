#version 330
struct Light { vec3 color; bool is_on; mat2 turn; int steps[2]; };
const float HALF = 0.5;
uniform float gain = HALF * 3.0, bias, whole = 2;
uniform vec3 direction = normalize(vec3(1.0, 2.0, -2.0));
uniform float weights[] = float[](0.25, 0.5, 0.125);
uniform vec2[2] corners = vec2[2](vec2(1.0, 2.0), vec2(3.0, 4.0));
uniform mat3 basis = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9);
uniform Light light = Light(vec3(0.1, 0.2, 0.3), true, mat2(1, 2, 3, 4), int[](-1, 7));
uniform bool is_on = true;
uniform uint mask = 0xf0u;
out vec4 color;
void main() {
    vec3 sum = basis * direction * gain + bias + light.color * whole;
    sum.xy += light.turn * corners[1] + corners[0];
    for (int i = 0; i < weights.length(); i++) sum[i] += weights[i];
    color = vec4(sum, is_on && light.is_on ? float(light.steps[0] * light.steps[1]) + float(mask) : 0.0);
}
