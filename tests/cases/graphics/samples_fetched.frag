// Each sample of multisampled textures, by constant and by run-time indices.
#version 450
layout(set=0, binding=0) uniform sampler2DMS floats;
layout(set=0, binding=1) uniform isampler2DMS signs;
layout(set=0, binding=2) uniform usampler2DMS counts;
layout(location=0) out vec4 color[3];
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    color[0] = texelFetch(floats, p, 1) - texelFetch(floats, p.yx, gl_SampleID);
    color[1] = vec4(texelFetch(signs, p, p.x & 3));
    color[2] = vec4(texelFetch(counts, p, p.y & 3));
}
