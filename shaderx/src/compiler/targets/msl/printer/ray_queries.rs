//! Ray queries, as Metal's intersection queries.

use rspirv::spirv::RayFlags;

use super::Printer;
use crate::compiler::ir::{Inst, Op, ValueId};
use crate::compiler::text::values::{Expr, Precedence};

const VERSION: (u8, u8) = (2, 4);

/// What each flag is as a call on `intersection_params`. The one that is missing means nothing to a query.
const FLAGS: [(RayFlags, &str); 9] = [
    (RayFlags::OPAQUE_KHR, "force_opacity(raytracing::forced_opacity::opaque)"),
    (RayFlags::NO_OPAQUE_KHR, "force_opacity(raytracing::forced_opacity::non_opaque)"),
    (RayFlags::TERMINATE_ON_FIRST_HIT_KHR, "accept_any_intersection(true)"),
    (RayFlags::CULL_BACK_FACING_TRIANGLES_KHR, "set_triangle_cull_mode(raytracing::triangle_cull_mode::back)"),
    (RayFlags::CULL_FRONT_FACING_TRIANGLES_KHR, "set_triangle_cull_mode(raytracing::triangle_cull_mode::front)"),
    (RayFlags::CULL_OPAQUE_KHR, "set_opacity_cull_mode(raytracing::opacity_cull_mode::opaque)"),
    (RayFlags::CULL_NO_OPAQUE_KHR, "set_opacity_cull_mode(raytracing::opacity_cull_mode::non_opaque)"),
    (RayFlags::SKIP_TRIANGLES_KHR, "set_geometry_cull_mode(raytracing::geometry_cull_mode::triangle)"),
    (RayFlags::SKIP_AAB_BS_KHR, "set_geometry_cull_mode(raytracing::geometry_cull_mode::bounding_box)"),
];

pub(super) fn query_type(p: &mut Printer<'_>) -> String {
    p.require(VERSION);
    "raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>".to_owned()
}

pub(super) fn structure_type(p: &mut Printer<'_>) -> String {
    p.require(VERSION);
    "raytracing::instance_acceleration_structure".to_owned()
}

/// An instruction that changes a query.
pub(super) fn step(p: &mut Printer<'_>, inst: &Inst) {
    let call = match inst.op {
        Op::RayQueryInitializeKHR => {
            let [_, structure, flags, mask, origin, near, direction, far] = inst.operands();
            let (params, ray) = (params(p, flags), p.list(&[origin, direction, near, far]));
            // Vulkan uses eight bits of the mask, and Metal all.
            let mask = match p.module.index(mask) {
                Some(known) => format!("{}u", known & 0xff),
                None => format!("uint({}) & 255u", p.value(mask)),
            };
            format!("reset(raytracing::ray({ray}), {}, {mask}, {params})", p.place(structure).0)
        }
        Op::RayQueryGenerateIntersectionKHR => {
            let [_, distance] = inst.operands();
            format!("commit_bounding_box_intersection({})", p.value(distance))
        }
        Op::RayQueryConfirmIntersectionKHR => "commit_triangle_intersection()".to_owned(),
        Op::RayQueryTerminateKHR => "abort()".to_owned(),
        Op::RayQueryProceedKHR => "next()".to_owned(),
        other => p.unsupported(other).to_owned(),
    };
    let [query] = inst.operands();
    let query = p.place(query).0;
    p.finish_effect(inst, &format!("{query}.{call}"));
}

/// Declares the `intersection_params` for some flags, and returns their name.
fn params(p: &mut Printer<'_>, flags: ValueId) -> String {
    let (known, value, name) = (p.module.index(flags), p.named(flags), p.names.local(Some("params")));
    p.put(&format!("raytracing::intersection_params {name};"));
    for (flag, call) in FLAGS {
        match known {
            Some(known) if known & flag.bits() == 0 => {}
            Some(_) => p.put(&format!("{name}.{call};")),
            None => p.put(&format!("if ((uint({value}) & {}u) != 0u) {{ {name}.{call}; }}", flag.bits())),
        }
    }
    name
}

/// What an instruction reads from a query.
pub(super) fn property(p: &mut Printer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let [query] = inst.operands();
    let is_committed = matches!(*inst.args, [_, hit] if p.module.index(hit) == Some(1));
    let (query, hit) = (p.place(query).0, if is_committed { "committed" } else { "candidate" });
    let get = |name: &str| format!("{query}.get_{hit}_{name}()");
    let text = match inst.op {
        RayQueryGetIntersectionCandidateAABBOpaqueKHR => {
            return Expr::new(format!("!{query}.is_candidate_non_opaque_bounding_box()"), Precedence::Loose);
        }
        // Both number none, triangle and box from 0, but SPIR-V leaves out the first for a candidate.
        RayQueryGetIntersectionTypeKHR if is_committed => get("intersection_type"),
        RayQueryGetIntersectionTypeKHR => {
            format!("{} == raytracing::intersection_type::bounding_box", get("intersection_type"))
        }
        RayQueryGetIntersectionTKHR => get(if is_committed { "distance" } else { "triangle_distance" }),
        RayQueryGetIntersectionInstanceCustomIndexKHR => get("user_instance_id"),
        RayQueryGetIntersectionInstanceIdKHR => get("instance_id"),
        RayQueryGetIntersectionGeometryIndexKHR => get("geometry_id"),
        RayQueryGetIntersectionPrimitiveIndexKHR => get("primitive_id"),
        RayQueryGetIntersectionBarycentricsKHR => get("triangle_barycentric_coord"),
        RayQueryGetIntersectionObjectRayDirectionKHR => get("ray_direction"),
        RayQueryGetIntersectionObjectRayOriginKHR => get("ray_origin"),
        RayQueryGetIntersectionObjectToWorldKHR => get("object_to_world_transform"),
        RayQueryGetIntersectionWorldToObjectKHR => get("world_to_object_transform"),
        RayQueryGetIntersectionFrontFaceKHR => format!("{query}.is_{hit}_triangle_front_facing()"),
        RayQueryGetWorldRayDirectionKHR => format!("{query}.get_world_space_ray_direction()"),
        RayQueryGetWorldRayOriginKHR => format!("{query}.get_world_space_ray_origin()"),
        RayQueryGetRayTMinKHR => format!("{query}.get_ray_min_distance()"),
        other => p.unsupported(other).to_owned(),
    };
    Expr::primary(if p.module.is_index(inst.result()) { format!("{}({text})", p.type_name(inst.ty)) } else { text })
}
