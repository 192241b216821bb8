//! wgpu's ray queries.

use naga::{Expression, Handle, RayQueryFunction, RayQueryIntersection};

use super::Lowerer;
use crate::compiler::ir::{Module, Op, TypeId, ValueId};
use crate::layout::Scalar;

/// The members of `RayIntersection` that every hit has. Its `sbt_record_offset` stays zero, since wgpu
/// gives an instance none.
const OF_ANY_HIT: [(&str, Op); 6] = [
    ("instance_custom_data", Op::RayQueryGetIntersectionInstanceCustomIndexKHR),
    ("instance_index", Op::RayQueryGetIntersectionInstanceIdKHR),
    ("geometry_index", Op::RayQueryGetIntersectionGeometryIndexKHR),
    ("primitive_index", Op::RayQueryGetIntersectionPrimitiveIndexKHR),
    ("object_to_world", Op::RayQueryGetIntersectionObjectToWorldKHR),
    ("world_to_object", Op::RayQueryGetIntersectionWorldToObjectKHR),
];
const OF_TRIANGLES: [(&str, Op); 2] = [
    ("barycentrics", Op::RayQueryGetIntersectionBarycentricsKHR),
    ("front_face", Op::RayQueryGetIntersectionFrontFaceKHR),
];
const DISTANCE: [(&str, Op); 1] = [("t", Op::RayQueryGetIntersectionTKHR)];

impl Lowerer<'_> {
    pub(super) fn ray_query(&mut self, query: Handle<Expression>, function: &RayQueryFunction) {
        let query = self.pointer(query);
        match *function {
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                let (mut operands, ray) = (vec![query, self.handle(acceleration_structure)], self.value(descriptor));
                for member in ["flags", "cull_mask", "origin", "tmin", "dir", "tmax"] {
                    let index = member_index(&self.b, self.b.type_of(ray), member);
                    operands.push(self.b.extract(ray, index));
                }
                self.b.statement(Op::RayQueryInitializeKHR, &operands);
            }
            RayQueryFunction::Proceed { result } => {
                let boolean = self.b.scalar(Scalar::Bool);
                let has_candidate = self.b.op(Op::RayQueryProceedKHR, boolean, &[query]);
                self.define(result, has_candidate);
            }
            RayQueryFunction::GenerateIntersection { hit_t } => {
                let distance = self.value(hit_t);
                self.b.statement(Op::RayQueryGenerateIntersectionKHR, &[query, distance]);
            }
            RayQueryFunction::ConfirmIntersection => self.b.statement(Op::RayQueryConfirmIntersectionKHR, &[query]),
            RayQueryFunction::Terminate => self.b.statement(Op::RayQueryTerminateKHR, &[query]),
            // A declaration in a loop. Initialising the query starts it afresh.
            RayQueryFunction::Begin => {}
        }
    }

    /// A `RayIntersection`, with zero in the members that its kind of hit does not have.
    pub(super) fn intersection(&mut self, query: Handle<Expression>, is_committed: bool, ty: TypeId) -> ValueId {
        let hit = [self.pointer(query), self.b.uint(is_committed.into())];
        let b = &mut self.b;
        let (result, zero, word) = (b.variable(ty), b.zero(ty), b.scalar(Scalar::U32));
        b.store(result, zero);
        let mut kind = b.op(Op::RayQueryGetIntersectionTypeKHR, word, &hit);
        if !is_committed {
            // SPIR-V numbers a candidate's kinds from 0, and a committed hit's as wgpu does.
            let is_triangle = b.compare_with(Op::IEqual, kind, 0);
            let [triangle, aabb] =
                [RayQueryIntersection::Triangle, RayQueryIntersection::Aabb].map(|kind| b.uint(kind as u32));
            kind = b.select(is_triangle, triangle, aabb);
        }
        let index = member_index(b, ty, "kind");
        let place = b.chain_at(result, &[index]);
        b.store(place, kind);
        let is_hit = b.compare_with(Op::INotEqual, kind, RayQueryIntersection::None as u64);
        let is_triangle = b.compare_with(Op::IEqual, kind, RayQueryIntersection::Triangle as u64);
        let has_distance = if is_committed { is_hit } else { is_triangle };
        for (condition, members) in [(is_hit, &OF_ANY_HIT[..]), (has_distance, &DISTANCE), (is_triangle, &OF_TRIANGLES)]
        {
            b.when(condition, |b| {
                for &(member, op) in members {
                    let index = member_index(b, ty, member);
                    let place = b.chain_at(result, &[index]);
                    let value = b.op(op, b.pointee(place), &hit);
                    b.store(place, value);
                }
            });
        }
        b.load(result)
    }
}

/// Finds a member of one of wgpu's predeclared structs, whose names are part of the language.
fn member_index(module: &Module, ty: TypeId, name: &str) -> u32 {
    module.members(ty).iter().position(|member| &*member.name == name).expect("wgpu declares this member") as u32
}
