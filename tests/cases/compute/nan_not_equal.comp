#version 450
// A NaN differs from everything, itself included.
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { float given[]; };
layout(binding = 1) buffer Out { float result[]; };

void main() {
    float x = given[0];
    result[0] = x != x ? 1.0 : 0.0;
    result[1] = given[1] != given[2] ? 1.0 : 0.0;
    result[2] = any(notEqual(vec2(given[1]), vec2(given[2]))) ? 1.0 : 0.0;
    result[3] = !(x == x) ? 1.0 : 0.0;
    result[4] = given[0] != given[0] ? 1.0 : 0.0;
    result[5] = given[2] != given[2] ? 1.0 : 0.0;
    result[6] = given[2] == given[2] ? 1.0 : 0.0;
    result[7] = vec2(x, given[2]) != vec2(given[2]) ? 1.0 : 0.0;
}
