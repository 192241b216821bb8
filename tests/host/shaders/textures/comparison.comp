#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform texture2D shadow_map;
layout(binding = 1) uniform samplerShadow compare;
layout(binding = 2) buffer Out { float result[]; } outs;
void main() {
    outs.result[0] = 1.0;
    outs.result[0] = textureLod(sampler2DShadow(shadow_map, compare), vec3(0.5), 0.0);
}
