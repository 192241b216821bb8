// Sampling and fetching from a volume.
#version 450
layout(set=0, binding=0) uniform sampler3D t;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[5];
void main() {
    color[0] = texture(t, q.xyz);
    color[1] = textureLod(t, q.xyz, 1.0);
    color[2] = textureOffset(t, q.xyz, ivec3(1, -2, 1));
    color[3] = textureGrad(t, q.xyz, vec3(0.1, 0.0, 0.0), vec3(0.0, 0.1, 0.2));
    color[4] = texelFetchOffset(t, ivec3(gl_FragCoord.xy / 8.0, 0), 1, ivec3(2, 1, 1));
}
