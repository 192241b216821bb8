#version 330
struct Light { vec3 color; };
in vec3 normal;
out vec4 color;
vec3 shade(Light light) { return light.color * 2.0; }
vec3 shade(vec3 direction) { return direction.zyx; }
float level(void);
void main() { color = vec4(shade(Light(normal)) + shade(normal), level()); }
float level() { return 0.5; }
