#version 120
uniform sampler2D texture;
uniform samplerCube textureLod;
varying vec2 sample;
vec4 fetch(sampler2D sampler, vec2 coherent) { return texture2D(sampler, coherent); }
void main() {
    vec4 image2D = fetch(texture, sample), subroutine = textureCube(textureLod, vec3(sample, 1.0));
    gl_FragColor = image2D + subroutine;
}
