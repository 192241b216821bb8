#version 300 es
#define varying in
#define gl_FragColor pc_fragColor
#define texture2D texture
#define saturate(a) clamp(a, 0.0, 1.0)
precision highp float;
precision highp sampler2DArray;
layout(location = 0) out highp vec4 pc_fragColor;
struct Reflected { vec3 diffuse; vec3 specular; };
struct Directional { vec3 direction; highp vec3 color; };
uniform Directional directionalLights[ 1 + 1 ];
uniform highp sampler2D map;
centroid varying vec3 vNormal;
void add(const in Directional light, inout Reflected sum) {
    sum.diffuse += saturate(dot(normalize(vNormal), light.direction)) * light.color;
}
void main() {
    Reflected sum = Reflected(vec3(0.0), vec3(0.0));
    #pragma unroll_loop_start
    for (int i = 0; i < 2; i++) add(directionalLights[i], sum);
    #pragma unroll_loop_end
    gl_FragColor = vec4(sum.diffuse, 1.0) * texture2D(map, gl_FragCoord.xy / 64.0);
}
