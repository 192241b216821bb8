// Each stage has its own range of the push constants (second range).
#version 450
layout(push_constant) uniform Paint { layout(offset=24) vec2 fade; vec3 tint; } paint;
layout(location=0) out vec4 color;
void main() { color = vec4(paint.tint, paint.fade.y); }
