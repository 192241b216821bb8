#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT room;
layout(binding = 1) buffer Hits { uint count; };
layout(set = 1, binding = 0) uniform accelerationStructureEXT props[2];

void trace(accelerationStructureEXT scene) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0.0), 0.0, vec3(1.0), 1.0);
    count += uint(rayQueryProceedEXT(query));
}

void main() {
    trace(room);
    trace(props[count & 1u]);
}
