// Every way to sample a 2D texture.
#version 450
layout(set=0, binding=0) uniform sampler2D t;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[7];
void main() {
    color[0] = texture(t, q.xy, 1.5);
    color[1] = textureLod(t, q.xy, q.z);
    color[2] = textureGrad(t, q.xy, q.zw * 0.05, q.wz * 0.02);
    color[3] = textureOffset(t, q.xy, ivec2(-3, 2));
    color[4] = textureLodOffset(t, q.xy, 1.0, ivec2(7, -8));
    color[5] = textureGradOffset(t, q.xy, vec2(0.1, 0.0), vec2(0.0, 0.1), ivec2(1, 2));
    color[6] = textureOffset(t, q.xy, ivec2(1, 0), 0.75);
}
