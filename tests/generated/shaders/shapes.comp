#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(std140, binding = 0) uniform Shapes {
    mat3 rotation;
    layout(row_major) mat4x3 affine;
    vec2 corners[2];
    bool enabled;
    float16_t scale;
} shapes;

layout(std430, binding = 1) buffer Results {
    uint calls;
    vec3 points[];
} results;

void main() {
    atomicAdd(results.calls, 1);
    results.points[0] = shapes.rotation * results.points[0];
    results.points[1] = shapes.affine * vec4(results.points[1], 1.0);
    results.points[2] = vec3(shapes.corners[1], shapes.enabled ? float(shapes.scale) : -1.0);
}
