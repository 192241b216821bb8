// Writes a storage image declared without a format.
#version 450
layout(set=0, binding=0) writeonly uniform image2D sink;
layout(location=0) in vec2 uv;
void main() { imageStore(sink, ivec2(gl_FragCoord.xy), uv.xyxy); } // refused: format
