#version 450
// The float built-ins that no other case runs.
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { vec4 v; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void put4(vec4 v) { for (int i = 0; i < 4; i++) o[cursor++] = floatBitsToUint(v[i]); }

void main() {
    vec4 v = u.v;
    put4(sin(v)); put4(vec4(cos(v.x), tan(v.y), asin(v.z), acos(v.z))); put4(vec4(atan(v.w), sinh(v.y), cosh(v.y), asinh(v.w)));
    put4(vec4(acosh(v.w), atanh(v.z), log(v.w), log2(v.w))); put4(vec4(exp2(v.y), sqrt(v.w), degrees(v.x), radians(v.w)));
    put4(smoothstep(-1.0, 3.0, v)); put4(refract(normalize(v), normalize(v.wzyx), 0.8)); put4(faceforward(v, v.yxwz, v.wzyx));
    put4(vec4(length(v), distance(v.xy, v.zw), fma(v.x, v.y, v.z), determinant(mat3(v.xyz, v.wzx, v.yyw))));
}
