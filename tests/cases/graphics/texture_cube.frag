// Cubes and arrays of them.
#version 450
layout(set=0, binding=0) uniform samplerCube t;
layout(set=0, binding=1) uniform samplerCubeArray many;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[7];
void main() {
    color[0] = texture(t, q.xyz - 0.5);
    color[1] = textureLod(t, q.xyz - 0.5, 1.5);
    color[2] = textureGrad(t, q.xyz - 0.5, vec3(0.2, 0.0, 0.0), vec3(0.0, 0.2, 0.0));
    color[3] = textureGather(t, q.xyz - 0.5, 1);
    color[4] = texture(many, q.xywz - 0.6);
    color[5] = textureLod(many, q.xywz - 0.6, 2.0);
    color[6] = textureGather(many, q.xywz - 0.6, 2);
}
// differs from SPIRV-Cross: a layer is rounded to even and is not negative, as in Vulkan.
//   - uint(round($))
//   + uint(max(rint($), 0.0))
// differs from SPIRV-Cross: Apple's GPUs misread a cube's gradients, so the level is computed, by Vulkan's formula.
//   - using namespace metal;
//   + using namespace metal;
//   +  float2 on_face(float3 p, float3 d) { return 0.5 * (abs(p.z) * d.xy - p.xy * sign(p.z) * d.z) / (p.z * p.z); }
//   +  float3 facing(float3 p, float3 v) { float3 a = abs(p); return a.z >= max(a.x, a.y) ? v : a.y >= a.x ? float3(v.xzy) : float3(v.yzx); }
//   +  float texels(float size, float3 p, float3 d) { return size * length(on_face(facing(p, p), facing(p, d))); }
//   +  level cube_level(float size, float3 p, float3 dx, float3 dy) { return level(log2(max(texels(size, p, dx), texels(size, p, dy)))); }
//   - gradientcube(
//   + cube_level(float(t.get_width()), in.q.xyz - 0.5,
