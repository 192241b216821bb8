// A fragment stage reads the clip distances, one of them by an index that is not constant.
#version 450
in float gl_ClipDistance[3];
layout(location=0) flat in int chosen;
layout(location=0) out vec4 color;
void main() { color = vec4(gl_ClipDistance[0], gl_ClipDistance[2], gl_ClipDistance[chosen], 1.0); }
