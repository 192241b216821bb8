// Each flag of a ray query in turn, known only at run time, and a mask with more bits than Vulkan uses.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_flags_primitive_culling : require
layout(primitive_culling);
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec3 origin;
layout(location = 0) out float color;
void main() {
    uint bit = (uint(gl_FragCoord.x) + 8u * uint(gl_FragCoord.y)) % 10u;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 1u << bit, 0x300u + bit, origin, 0.1, vec3(1.0), 9.0);
    while (rayQueryProceedEXT(query)) {}
    color = rayQueryGetIntersectionTEXT(query, true);
}
// differs from SPIRV-Cross: it drops a query's flags and its mask.
//   - query.reset(
//   + intersection_params p;
//   + if (bit == 0) { p.force_opacity(forced_opacity::opaque); }
//   + if (bit == 1) { p.force_opacity(forced_opacity::non_opaque); }
//   + if (bit == 2) { p.accept_any_intersection(true); }
//   + if (bit == 4) { p.set_triangle_cull_mode(triangle_cull_mode::back); }
//   + if (bit == 5) { p.set_triangle_cull_mode(triangle_cull_mode::front); }
//   + if (bit == 6) { p.set_opacity_cull_mode(opacity_cull_mode::opaque); }
//   + if (bit == 7) { p.set_opacity_cull_mode(opacity_cull_mode::non_opaque); }
//   + if (bit == 8) { p.set_geometry_cull_mode(geometry_cull_mode::triangle); }
//   + if (bit == 9) { p.set_geometry_cull_mode(geometry_cull_mode::bounding_box); }
//   + query.reset(
//   - intersection_params())
//   + bit, p)
