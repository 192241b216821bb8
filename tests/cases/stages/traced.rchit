#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec4 color;
layout(location = 0) callableDataEXT vec3 shade;
layout(shaderRecordEXT) buffer Material { float opacity; vec3 tint; };
hitAttributeEXT vec2 across;
void main() {
    shade = gl_ObjectToWorldEXT * vec4(across, gl_HitTEXT, float(gl_PrimitiveID + gl_InstanceID));
    executeCallableEXT(gl_InstanceCustomIndexEXT, 0);
    color = vec4(shade * tint, opacity);
}
