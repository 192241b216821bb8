// A kernel with derivative groups takes its levels of detail from its neighbours.
#version 450
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x=8, derivative_group_linearNV) in;
layout(binding=0) uniform sampler2DArray layers;
layout(binding=1) uniform sampler2DShadow shadow;
layout(binding=2) buffer Results { vec4 colors[16]; };
void main() {
    uint id = gl_LocalInvocationIndex;
    vec2 uv = vec2(id * id, id) / 64.0;
    colors[id] = texture(layers, vec3(uv, 1.0), 2.0);
    colors[8 + id] = vec4(texture(shadow, vec3(uv, 0.5)));
}
// differs from SPIRV-Cross: it has no derivatives in kernels.
