//! Replaces instructions that need Vulkan 1.2 or an extension with what every device of 1.1 has.
//!
//! ```text
//! before: light = OpCopyLogical(stored);                v = select(c, a, b) of vectors;
//! after:  light = Light(stored.at, stored.color);       v = select(bvec3(c), a, b);
//! ```
//!
//! What would grow too long stays, and the module then asks for the later version.

use crate::compiler::ir::{Builder, BuiltIn, Inst, Length, Module, Op, Rewrite, Type, TypeId, ValueId, View};
use crate::compiler::passes::Result;
use crate::layout::Scalar;

/// The most scalars, vectors and matrices that one instruction is taken apart into.
const MAX_PARTS: u32 = 256;

pub(super) fn run(module: &mut Module) -> Result {
    let demotes = module.find(|inst| inst.op == Op::DemoteToHelperInvocation).is_some();
    let mut helper_flag = None;
    module.rewrite(|b, inst| {
        Ok(match inst.view() {
            View::Select { condition, accept, reject } if needs_later_select(b, inst) && is_small(b, inst.ty) => {
                Rewrite::Replace(select(b, condition, accept, reject))
            }
            _ if inst.op == Op::CopyLogical && is_small(b, inst.ty) => {
                let [original] = inst.operands();
                Rewrite::Replace(convert(b, original, inst.ty))
            }
            _ if is_derivative(inst.op) && b.shape(inst.result()).0 == Scalar::F16 => {
                let [value] = inst.operands();
                let wide = b.resize(value, Scalar::F32);
                let slope = b.op(inst.op, b.type_of(wide), &[wide]);
                Rewrite::Replace(b.resize(slope, Scalar::F16))
            }
            // Without a demote it never changes, which is what the built-in says.
            _ if inst.op == Op::IsHelperInvocationEXT && !demotes => {
                let flag = *helper_flag.get_or_insert_with(|| b.add_built_in(BuiltIn::HelperInvocation, inst.ty));
                Rewrite::Replace(b.load(flag))
            }
            View::Subgroup { lane: Some(lane), .. } if inst.op == Op::GroupNonUniformBroadcast && b.is_local(lane) => {
                inst.op = Op::GroupNonUniformShuffle;
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        })
    })
}

/// Vulkan takes these of 32-bit floats only.
fn is_derivative(op: Op) -> bool {
    use Op::*;
    matches!(op, DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse)
}

/// Before SPIR-V 1.4 a select is of a scalar or a vector, with a condition for each component.
pub(super) fn needs_later_select(module: &Module, inst: &Inst) -> bool {
    let View::Select { condition, .. } = inst.view() else { return false };
    !matches!(module.ty(inst.ty), Type::Numeric(_, len) if len == module.shape(condition).1)
}

fn is_small(module: &Module, ty: TypeId) -> bool {
    parts_within(module, ty).is_some_and(|count| count <= MAX_PARTS)
}

fn parts_within(module: &Module, ty: TypeId) -> Option<u32> {
    match module.ty(ty) {
        Type::Array { element, len: Length::Fixed(len), .. } => parts_within(module, element)?.checked_mul(len),
        Type::Array { .. } => None,
        Type::Struct(_) => {
            module.members(ty).iter().try_fold(0_u32, |sum, member| sum.checked_add(parts_within(module, member.ty)?))
        }
        _ => Some(1),
    }
}

fn convert(b: &mut Builder<'_>, value: ValueId, ty: TypeId) -> ValueId {
    if b.type_of(value) == ty {
        return value;
    }
    let mut parts = Vec::new();
    for index in 0..b.part_count(ty).unwrap_or(0) {
        let (part, part_type) = (b.extract(value, index), b.element(ty, index));
        parts.push(convert(b, part, part_type));
    }
    b.construct(ty, &parts)
}

fn select(b: &mut Builder<'_>, condition: ValueId, accept: ValueId, reject: ValueId) -> ValueId {
    let ty = b.type_of(accept);
    if let Type::Numeric(_, len) = b.ty(ty) {
        let conditions = b.broadcast(condition, len);
        return b.select(conditions, accept, reject);
    }
    let mut parts = Vec::new();
    for index in 0..b.part_count(ty).unwrap_or(0) {
        let (accept, reject) = (b.extract(accept, index), b.extract(reject, index));
        parts.push(select(b, condition, accept, reject));
    }
    b.construct(ty, &parts)
}
