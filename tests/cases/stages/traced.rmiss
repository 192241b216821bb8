#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec4 color;
layout(binding = 2) uniform samplerCube sky;
void main() { color = textureLod(sky, gl_WorldRayDirectionEXT, 0.0); }
