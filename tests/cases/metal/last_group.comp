// The workgroup that finishes last sums what all have left in a coherent buffer and a coherent texture.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer Data { uint done; float total; float parts[]; };
layout(binding = 1, r32f) coherent uniform image2D level;
layout(binding = 2) uniform Start { uint done_before; };
void main() {
    int group = int(gl_WorkGroupID.x);
    parts[group] = float(group + 3);
    imageStore(level, ivec2(group, 0), vec4(group + 10));
    memoryBarrier();
    if (atomicAdd(done, 4u) > done_before + 2u) {
        memoryBarrier();
        total = parts[0] + parts[1] + imageLoad(level, ivec2(0, 0)).x + imageLoad(level, ivec2(1, 0)).x;
    }
}
