#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec3 position;
layout(location = 0) out float light;
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, position, 0.01, vec3(0, 1, 0), 100.0); // refused: ray
    while (rayQueryProceedEXT(query)) {
        rayQueryGenerateIntersectionEXT(query, rayQueryGetIntersectionObjectRayOriginEXT(query, false).y);
    }
    light = rayQueryGetIntersectionTypeEXT(query, true) == 0u ? 1.0 : rayQueryGetIntersectionTEXT(query, true);
}
// differs from SPIRV-Cross: it drops a query's flags.
//   - query.reset(
//   + intersection_params opaque; opaque.force_opacity(forced_opacity::opaque); query.reset(
//   - intersection_params()
//   + opaque
