#version 330
layout(shared) uniform buffer { float shared; vec3 sample; } patch;
uniform sampler2D texture2D;
in vec2 uv;
out vec4 color;
void main() {
    vec4 texture = texture(texture2D, uv);
    for (int sample = 0; sample < 2; sample++) texture += patch.sample[sample];
    color = texture * patch.shared;
}
