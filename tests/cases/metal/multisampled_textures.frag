// Every kind of texture that has several samples.
// holds depth: depth
// holds depth: depth_layers
#version 450
layout(binding = 0) uniform sampler2DMSArray layers;
layout(binding = 1) uniform sampler2DMS depth;
layout(binding = 2) uniform sampler2DMSArray depth_layers;
layout(location = 0) flat in ivec2 pick;
layout(location = 0) out vec4 color[3];
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    color[0] = texelFetch(layers, ivec3(at, pick.x), pick.y);
    color[1] = vec4(textureSize(layers), textureSamples(layers));
    color[2] = vec4(texelFetch(depth, at, pick.y).x, texelFetch(depth_layers, ivec3(at, pick.x), pick.y).x, 0.0, 0.0);
}
