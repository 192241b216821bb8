#version 450
// Two invocations each emit a smaller copy of the triangle, and clip it.
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(binding = 0) uniform Growth { vec2 offset; float shrink; } growth;
layout(constant_id = 0) const float BRIGHTNESS = 0.5;
layout(location = 0) in Corner { vec3 color; flat int number; } corners[];
layout(location = 2) in mat2 turn[];
layout(location = 1, component = 1) out vec2 turned;
layout(location = 1, component = 0) out float order;
layout(location = 3) out vec3 color;
out float gl_ClipDistance[1];

void emit(int index) {
    vec4 centre = (gl_in[0].gl_Position + gl_in[1].gl_Position + gl_in[2].gl_Position) / 3.0;
    gl_Position = mix(gl_in[index].gl_Position, centre, growth.shrink * 0.5);
    gl_Position.xy += growth.offset * float(gl_InvocationID) * 0.3;
    gl_ClipDistance[0] = gl_Position.x + 0.5;
    gl_PrimitiveID = gl_PrimitiveIDIn * 2 + gl_InvocationID;
    turned = turn[index] * vec2(0.25, 0.5);
    order = float(corners[index].number) / 32.0;
    color = corners[index].color * BRIGHTNESS;
    EmitVertex();
}

void main() {
    for (int index = 0; index < 3; index++) emit(index);
    EndPrimitive();
}
