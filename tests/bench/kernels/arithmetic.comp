#version 450
layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Input { vec4 seeds[]; };
layout(binding = 1) writeonly buffer Output { vec4 results[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    vec4 v = seeds[id];
    int hash = int(id);
    for (int i = 0; i < 100; i++) {
        hash = (hash * 31 + i) % 1021;
        if ((hash & 3) == 0) {
            v = v.yzwx * 0.5 + float(hash >> 2) / 512.0;
        } else {
            v = mix(v, sqrt(abs(v.wzyx)), 0.25);
        }
    }
    results[id] = v;
}
