#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 2) in;
struct Hit { float distance; uint instance; uint primitive; uint isFront; vec2 barycentrics; };
layout(binding = 0) buffer Hits { Hit hits[2]; };
layout(binding = 1) uniform accelerationStructureEXT scene;

void main() {
    uint lane = gl_LocalInvocationIndex;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, vec3(0.25 + float(lane), 0.5, 0.0), 0.1, vec3(0.0, 0.0, 1.0), 100.0);
    while (rayQueryProceedEXT(query)) {}
    hits[lane].distance = -1.0;
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionTriangleEXT) {
        hits[lane] = Hit(
            rayQueryGetIntersectionTEXT(query, true),
            rayQueryGetIntersectionInstanceCustomIndexEXT(query, true),
            rayQueryGetIntersectionPrimitiveIndexEXT(query, true),
            uint(rayQueryGetIntersectionFrontFaceEXT(query, true)),
            rayQueryGetIntersectionBarycentricsEXT(query, true));
    }
}
