//! The instructions of the geometry, mesh and ray-tracing stages.

use super::ray_queries::{BOOL, FLOAT, INTEGER, POINT};
use crate::compiler::ir::{Inst, Module, Op, StorageClass, Type, ValueId};
use crate::compiler::model::Stage;

impl Inst {
    /// The stages that it belongs to, if it is one of these instructions.
    pub fn own_stages(&self) -> &'static [Stage] {
        use Stage::*;
        match self.op {
            Op::EmitVertex | Op::EndPrimitive => &[Geometry],
            Op::EmitMeshTasksEXT => &[Task],
            Op::SetMeshOutputsEXT => &[Mesh],
            Op::TraceRayKHR => &[RayGeneration, ClosestHit, Miss],
            Op::ExecuteCallableKHR => &[RayGeneration, ClosestHit, Miss, Callable],
            Op::ReportIntersectionKHR => &[Intersection],
            Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => &[AnyHit],
            _ => &[],
        }
    }
}

impl Module {
    pub(super) fn fits_stage_instruction(&self, inst: &Inst) -> bool {
        use StorageClass::*;
        let is_in = |&pointer: &ValueId, classes: &[StorageClass]| {
            self.class_of(pointer).is_some_and(|class| classes.contains(&class))
        };
        match (inst.op, &*inst.args) {
            (Op::SetMeshOutputsEXT, counts) => self.are_of_types(counts, &[INTEGER; 2]),
            (Op::EmitMeshTasksEXT, &[x, y, z, ref payload @ ..]) => {
                self.are_of_types(&[x, y, z], &[INTEGER; 3])
                    && payload.iter().all(|payload| is_in(payload, &[TaskPayloadWorkgroupEXT]))
            }
            (Op::TraceRayKHR, [structure, numbers @ .., origin, min, direction, max, payload]) => {
                self.kind(*structure) == Type::AccelerationStructure
                    && self.are_of_types(numbers, &[INTEGER; 5])
                    && self.are_of_types(&[*origin, *min, *direction, *max], &[POINT, FLOAT, POINT, FLOAT])
                    && is_in(payload, &[RayPayloadKHR, IncomingRayPayloadKHR])
            }
            (Op::ExecuteCallableKHR, [index, data]) => {
                self.is_index(*index) && is_in(data, &[CallableDataKHR, IncomingCallableDataKHR])
            }
            (Op::ReportIntersectionKHR, hit) => self.are_of_types(hit, &[FLOAT, INTEGER]) && self.ty(inst.ty) == BOOL,
            (_, operands) => operands.is_empty(),
        }
    }
}
