#version 450
#extension GL_EXT_multiview : require
layout(location = 0) flat in uint fromVertex;
layout(location = 0) out uint value;

void main() {
    value = fromVertex + gl_ViewIndex;
}
