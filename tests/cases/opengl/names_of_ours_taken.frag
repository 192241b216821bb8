#version 330 core
uniform Uniforms { vec4 tint; } uniforms;
uniform sampler2D render_target;
uniform float step, length;
uniform vec2 type;
out vec4 color;
vec2 uv = gl_FragCoord.xy / 32.0;
void main(void) { color = uniforms.tint * step + texture(render_target, uv) * length + type.xyxy; }
