//! Ray queries, as Metal's intersection queries.

use rspirv::spirv::RayFlags;

use crate::compiler::ir::{Id, Inst, Op};
use crate::compiler::text::Writer;
use crate::compiler::text::values::{Expr, Level};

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

pub(super) fn query_type(w: &mut Writer<'_>) -> String {
    w.require(VERSION);
    "raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>".to_owned()
}

pub(super) fn structure_type(w: &mut Writer<'_>) -> String {
    w.require(VERSION);
    "raytracing::instance_acceleration_structure".to_owned()
}

/// An instruction that changes a query.
pub(super) fn step(w: &mut Writer<'_>, inst: &Inst) {
    let call = match inst.op {
        Op::RayQueryInitializeKHR => {
            let [_, structure, flags, mask, origin, near, direction, far] = inst.args[..] else { return };
            let (params, ray) = (params(w, flags), w.list(&[origin, direction, near, far]));
            // Vulkan uses eight bits of the mask, and Metal all.
            let mask = match w.module.index(mask) {
                Some(known) => format!("{}u", known & 0xff),
                None => format!("uint({}) & 255u", w.value(mask)),
            };
            format!("reset(raytracing::ray({ray}), {}, {mask}, {params})", w.place(structure).0)
        }
        Op::RayQueryGenerateIntersectionKHR => format!("commit_bounding_box_intersection({})", w.value(inst.args[1])),
        Op::RayQueryConfirmIntersectionKHR => "commit_triangle_intersection()".to_owned(),
        Op::RayQueryTerminateKHR => "abort()".to_owned(),
        _ => "next()".to_owned(),
    };
    let query = w.place(inst.args[0]).0;
    w.finish_effect(inst, &format!("{query}.{call}"));
}

/// Declares the `intersection_params` for some flags, and returns their name.
fn params(w: &mut Writer<'_>, flags: Id) -> String {
    let (known, value, name) = (w.module.index(flags), w.named(flags), w.names.local(Some("params")));
    w.put(&format!("raytracing::intersection_params {name};"));
    for (flag, call) in FLAGS {
        match known {
            Some(known) if known & flag.bits() == 0 => {}
            Some(_) => w.put(&format!("{name}.{call};")),
            None => w.put(&format!("if ((uint({value}) & {}u) != 0u) {{ {name}.{call}; }}", flag.bits())),
        }
    }
    name
}

/// What an instruction reads from a query.
pub(super) fn property(w: &mut Writer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let is_committed = inst.args.get(1).is_some_and(|&hit| w.module.index(hit) == Some(1));
    let (query, hit) = (w.place(inst.args[0]).0, if is_committed { "committed" } else { "candidate" });
    let get = |name: &str| format!("{query}.get_{hit}_{name}()");
    let text = match inst.op {
        RayQueryGetIntersectionCandidateAABBOpaqueKHR => {
            return Expr::new(format!("!{query}.is_candidate_non_opaque_bounding_box()"), Level::Loose);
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
        _ => format!("{query}.get_ray_min_distance()"),
    };
    Expr::primary(if w.module.is_index(inst.id) { format!("{}({text})", w.type_name(inst.ty)) } else { text })
}
