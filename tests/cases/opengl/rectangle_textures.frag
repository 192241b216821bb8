#version 140
uniform sampler2DRect frame;
uniform sampler2DRectShadow shadow;
uniform sampler2D plain;
in vec2 uv;
out vec4 color;
// These stay inside the texture, where the sampler's wrapping does not matter.
vec4 blur(sampler2DRect image, vec2 at) { return texture(image, at) + textureOffset(image, at, ivec2(1, 2)); }
void main() {
    vec2 at = 4.0 + 20.0 * abs(uv);
    color = blur(frame, at) + textureProj(frame, vec3(at, 2.0)) + texelFetch(frame, ivec2(at)) + texture(plain, uv);
    color += vec4(textureSize(frame), texture(shadow, vec3(at, uv.x)), 0.0);
}
