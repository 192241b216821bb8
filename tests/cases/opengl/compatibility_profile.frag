#version 330 compatibility
uniform sampler2D image;
varying vec2 uv;
void main() {
#if GL_compatibility_profile && !defined(GL_ES) && __VERSION__ == 330 && !defined(VULKAN)
    gl_FragColor = texture2D(image, uv) + texture(image, uv.yx);
#endif
}
