// Sampling, fetching and gathering from layers.
#version 450
layout(set=0, binding=0) uniform sampler2DArray t;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[7];
void main() {
    color[0] = texture(t, q.xyz, 1.0);
    color[1] = textureLodOffset(t, q.xyz, 1.5, ivec2(1, -1));
    color[2] = textureGrad(t, q.xyz, vec2(0.1, 0.0), vec2(0.0, 0.1));
    color[3] = texelFetch(t, ivec3(gl_FragCoord.xy / 4.0, 2), 1);
    color[4] = texelFetchOffset(t, ivec3(gl_FragCoord.xy / 4.0, 1), 1, ivec2(3, 1));
    color[5] = textureGather(t, q.xyz, 3);
    color[6] = texture(t, vec3(q.xy, q.z * 3.0 - 2.0));
}
// differs from SPIRV-Cross: a layer is rounded to even and is not negative, as in Vulkan.
//   - uint(round($))
//   + uint(max(rint($), 0.0))
