#version 450
layout(location = 1, component = 0) in float order;
layout(location = 1, component = 1) in vec2 turned;
layout(location = 3) in vec3 color;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
void main() {
    first = vec4(color, order);
    second = vec4(turned, float(gl_PrimitiveID), 1.0);
}
