//! Ray queries, in wgpu's dialect.

use super::Printer;
use crate::compiler::ir::{Inst, Op};
use crate::compiler::text::values::Expr;

/// An instruction that changes a query.
pub(super) fn step(p: &mut Printer<'_>, inst: &Inst) {
    let (name, rest) = match inst.op {
        Op::RayQueryInitializeKHR => {
            let [_, structure, flags, mask, origin, near, direction, far] = inst.operands();
            let (flags, mask, ray) = (p.value(flags), p.value(mask), p.list(&[near, far, origin, direction]));
            ("Initialize", format!(", {}, RayDesc(u32({flags}), u32({mask}), {ray})", p.place(structure).0))
        }
        Op::RayQueryGenerateIntersectionKHR => {
            let [_, distance] = inst.operands();
            ("GenerateIntersection", format!(", {}", p.value(distance)))
        }
        Op::RayQueryConfirmIntersectionKHR => ("ConfirmIntersection", String::new()),
        Op::RayQueryTerminateKHR => ("Terminate", String::new()),
        Op::RayQueryProceedKHR => ("Proceed", String::new()),
        other => (p.unsupported(other), String::new()),
    };
    let [query] = inst.operands();
    let call = format!("rayQuery{name}(&{}{rest})", p.place(query).0);
    // naga takes this one only as an expression.
    if inst.op == Op::RayQueryProceedKHR { p.declare(inst.result(), &call) } else { p.put(&format!("{call};")) }
}

/// What an instruction reads from a query.
pub(super) fn property(p: &mut Printer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let [query] = inst.operands();
    let is_committed = matches!(*inst.args, [_, hit] if p.module.index(hit) == Some(1));
    let member = match inst.op {
        // Both number a committed hit alike. SPIR-V has only 0 for a candidate's triangle and 1 for its box.
        RayQueryGetIntersectionTypeKHR if is_committed => "kind",
        RayQueryGetIntersectionTypeKHR => "kind != RAY_QUERY_INTERSECTION_TRIANGLE",
        RayQueryGetIntersectionTKHR => "t",
        RayQueryGetIntersectionInstanceCustomIndexKHR => "instance_custom_data",
        RayQueryGetIntersectionInstanceIdKHR => "instance_index",
        RayQueryGetIntersectionGeometryIndexKHR => "geometry_index",
        RayQueryGetIntersectionPrimitiveIndexKHR => "primitive_index",
        RayQueryGetIntersectionBarycentricsKHR => "barycentrics",
        RayQueryGetIntersectionFrontFaceKHR => "front_face",
        RayQueryGetIntersectionObjectToWorldKHR => "object_to_world",
        RayQueryGetIntersectionWorldToObjectKHR => "world_to_object",
        _ => {
            p.refuse("asking a ray query for its ray, or for a box's opacity,", "keep the ray in variables");
            ""
        }
    };
    let hit = if is_committed { "Committed" } else { "Candidate" };
    let text = format!("rayQueryGet{hit}Intersection(&{}).{member}", p.place(query).0);
    Expr::primary(if p.module.is_index(inst.result()) { format!("{}({text})", p.type_name(inst.ty)) } else { text })
}
