#version 450
// Each control point reads its neighbour's output, which takes a barrier.
layout(vertices = 3) out;
layout(push_constant) uniform Detail { float level; } detail;
layout(location = 0) in Corner { vec3 color; flat int number; } corners[];
layout(location = 2) in mat2 turn[];
layout(location = 0) out vec3 own[];
layout(location = 1) out vec3 mixed[];
layout(location = 2) patch out Shared { vec2 bend; float number; } whole;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    own[gl_InvocationID] = corners[gl_InvocationID].color;
    barrier();
    mixed[gl_InvocationID] = own[(gl_InvocationID + 1) % 3] * 0.5;
    gl_TessLevelOuter[gl_InvocationID] = 2.0 + float(gl_InvocationID) + detail.level;
    if (gl_InvocationID == 0) {
        gl_TessLevelInner[0] = 3.0;
        whole.bend = turn[1][0];
        whole.number = float(corners[2].number + gl_PrimitiveID + gl_PatchVerticesIn);
    }
}
