// All that can be asked of a ray query's candidate and of its committed hit.
#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec4 q;
layout(location = 0) out vec4 color[8];
void main() {
    for (int i = 0; i < 8; i++) color[i] = vec4(0.0);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0u, 0xff, q.xyz, q.w, q.wzx, 9.0);
    while (rayQueryProceedEXT(query)) {
        color[0] += vec4(rayQueryGetIntersectionTypeEXT(query, false), rayQueryGetIntersectionTEXT(query, false), rayQueryGetIntersectionBarycentricsEXT(query, false));
        color[1] += vec4(rayQueryGetIntersectionInstanceCustomIndexEXT(query, false), rayQueryGetIntersectionInstanceIdEXT(query, false),
                          rayQueryGetIntersectionGeometryIndexEXT(query, false), rayQueryGetIntersectionPrimitiveIndexEXT(query, false));
        color[2] += vec4(rayQueryGetIntersectionObjectRayOriginEXT(query, false) + 2.0 * rayQueryGetIntersectionObjectRayDirectionEXT(query, false),
                          rayQueryGetIntersectionFrontFaceEXT(query, false));
        color[3].xyz += rayQueryGetIntersectionObjectToWorldEXT(query, false) * q + rayQueryGetIntersectionWorldToObjectEXT(query, false) * q.wzyx;
        color[3].w += float(rayQueryGetIntersectionCandidateAABBOpaqueEXT(query));
        if (q.x < 0.5) rayQueryConfirmIntersectionEXT(query);
        if (q.y < 0.5) rayQueryTerminateEXT(query);
    }
    color[4] += vec4(rayQueryGetIntersectionTypeEXT(query, true), rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionBarycentricsEXT(query, true));
    color[5] += vec4(rayQueryGetIntersectionInstanceCustomIndexEXT(query, true), rayQueryGetIntersectionInstanceIdEXT(query, true),
                      rayQueryGetIntersectionGeometryIndexEXT(query, true), rayQueryGetIntersectionPrimitiveIndexEXT(query, true));
    color[6] += vec4(rayQueryGetIntersectionObjectRayOriginEXT(query, true) + 2.0 * rayQueryGetIntersectionObjectRayDirectionEXT(query, true),
                      rayQueryGetIntersectionFrontFaceEXT(query, true));
    color[7].xyz += rayQueryGetIntersectionObjectToWorldEXT(query, true) * q + rayQueryGetIntersectionWorldToObjectEXT(query, true) * q.wzyx;
    color[7] += vec4(rayQueryGetWorldRayOriginEXT(query) + 2.0 * rayQueryGetWorldRayDirectionEXT(query), rayQueryGetRayTMinEXT(query));
}
// differs from SPIRV-Cross: it answers whether a box is opaque with whether it is not.
//   - query.is_candidate_non_opaque_bounding_box()
//   + !query.is_candidate_non_opaque_bounding_box()
