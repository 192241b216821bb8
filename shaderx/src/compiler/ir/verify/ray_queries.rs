//! The operand types of ray queries.

use super::Verdict;
use crate::compiler::ir::{Inst, Module, Op, StorageClass, Type, ValueId};
use crate::layout::Scalar;

pub(super) const BOOL: Type = Type::Numeric(Scalar::Bool, 1);
pub(super) const INTEGER: Type = Type::Numeric(Scalar::U32, 1);
pub(super) const FLOAT: Type = Type::Numeric(Scalar::F32, 1);
pub(super) const POINT: Type = Type::Numeric(Scalar::F32, 3);

fn unsigned(ty: Type) -> Type {
    if ty == Type::Numeric(Scalar::I32, 1) { INTEGER } else { ty }
}

impl Module {
    /// An integer may have either sign.
    pub(super) fn are_of_types(&self, values: &[ValueId], types: &[Type]) -> bool {
        values.iter().map(|&value| unsigned(self.kind(value))).eq(types.iter().copied())
    }

    pub(super) fn check_ray_query(&self, inst: &Inst) -> Verdict {
        use Op::*;
        let [query, ref operands @ ..] = *inst.args else { return Verdict::Unfit };
        let takes = |types: &[Type]| self.are_of_types(operands, types);
        let is_choice_of_hit = |&arg: &ValueId| self.index(arg).is_some_and(|committed| committed < 2);
        let gives = |ty: Type| unsigned(self.ty(inst.ty)) == ty && operands.iter().all(is_choice_of_hit);
        let fits = match inst.op {
            RayQueryInitializeKHR => {
                takes(&[Type::AccelerationStructure, INTEGER, INTEGER, POINT, FLOAT, POINT, FLOAT])
            }
            RayQueryGenerateIntersectionKHR => takes(&[FLOAT]),
            RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR => true,
            RayQueryProceedKHR
            | RayQueryGetIntersectionFrontFaceKHR
            | RayQueryGetIntersectionCandidateAABBOpaqueKHR => gives(BOOL),
            RayQueryGetIntersectionTypeKHR
            | RayQueryGetIntersectionInstanceCustomIndexKHR
            | RayQueryGetIntersectionInstanceIdKHR
            | RayQueryGetIntersectionGeometryIndexKHR
            | RayQueryGetIntersectionPrimitiveIndexKHR => gives(INTEGER),
            RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR => gives(FLOAT),
            RayQueryGetIntersectionBarycentricsKHR => gives(Type::Numeric(Scalar::F32, 2)),
            RayQueryGetIntersectionObjectRayDirectionKHR
            | RayQueryGetIntersectionObjectRayOriginKHR
            | RayQueryGetWorldRayDirectionKHR
            | RayQueryGetWorldRayOriginKHR => gives(POINT),
            RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => {
                gives(Type::Matrix { scalar: Scalar::F32, columns: 4, rows: 3 })
            }
            _ => return Verdict::Unknown,
        };
        let is_own = matches!(self.class_of(query), Some(StorageClass::Function | StorageClass::Private));
        (fits && is_own && self.ty(self.pointee(query)) == Type::RayQuery).into()
    }
}
