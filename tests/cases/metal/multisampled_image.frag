// A storage texture with several samples can be read and measured.
#version 450
layout(binding=0, rgba8) readonly uniform image2DMS image;
layout(location=0) flat in int chosen;
layout(location=0) out vec4 color;
void main() { color = imageLoad(image, ivec2(gl_FragCoord.xy), chosen) + vec4(imageSize(image), imageSamples(image), 0); }
// differs from SPIRV-Cross: it is bound as a sampled texture.
