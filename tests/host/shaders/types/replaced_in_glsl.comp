#version 450
layout(local_size_x = 1) in;
struct Lamp { vec3 color; float power; };
struct Camera { mat4 viewProj; Lamp lamps[2]; vec2 jitter; };
struct Draw { uint vertexCount; uint instanceCount; uint firstVertex; uint firstInstance; };
layout(binding = 0) uniform CameraBlock { Camera camera; };
layout(binding = 1) buffer Draws { uint count; Draw first; Draw rest[]; };
void main() { first.vertexCount = uint(camera.viewProj[3].x); rest[0].instanceCount = uint(camera.lamps[1].power); }
