#version 450
#include "attributes.glsl"
#include "common.glsl"

void main() {
    gl_Position = frame.sunFromWorld * inModel * vec4(inPosition, 1.0);
}
