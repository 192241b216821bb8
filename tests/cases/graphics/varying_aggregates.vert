// Arrays, structs and packed components between stages (writer).
#version 450
struct Corner { vec2 st; mat2 turn; float weights[2]; };
layout(location=0) in vec4 pos;
layout(location=1) in vec2 extra[2];
layout(location=3) in ivec2 ids;
layout(location=0) out vec3 list[2];
layout(location=2) out Corner corner;
layout(location=7, component=0) out float low;
layout(location=7, component=1) out vec2 middle;
layout(location=8, component=2) flat out ivec2 high;
void main() {
    gl_Position = pos;
    for (int i = 0; i < 2; i++) list[i] = vec3(extra[i], i);
    corner = Corner(pos.xy, mat2(pos.wzyx), float[](pos.z, extra[1].y));
    low = pos.w; middle = extra[0].yx; high = -ids;
}
