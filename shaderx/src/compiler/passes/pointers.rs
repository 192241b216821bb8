//! Leaves one way to reach memory: a load, store or atomic through one access chain from a variable
//! or an address.
//!
//! ```text
//! before: p = &scene.lights;   q = &p[i];   copy(local, q)
//! after:  local = load(&scene.lights[i])
//! ```

use super::Result;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{
    Builder, Inst, Length, Line, Math, Member, Module, Op, Rewrite, StorageClass, Struct, Type, ValueId, View,
};
use crate::layout::Scalar;

const LONGEST_ARRAY: u32 = 1 << 28;

pub(super) fn chosen_at_run_time(module: &Module, line: Line) -> Diagnostic {
    let feature = "a pointer, texture or sampler that is stored, returned or chosen at run time";
    module.refuse_everywhere(line, feature, "use each resource in its own branch, or index an array of them")
}

pub(super) fn run(module: &mut Module) -> Result {
    module.rewrite(|b, inst| {
        Ok(match inst.op {
            Op::Store if matches!(inst.view(), View::Store { value, .. } if b.is_reference(value)) => {
                return Err(chosen_at_run_time(b, inst.line));
            }
            Op::Select | Op::FunctionCall | Op::CompositeExtract if b.makes_reference(inst) => {
                return Err(chosen_at_run_time(b, inst.line));
            }
            Op::AccessChain => flatten(b, inst),
            Op::CopyObject => {
                let [original] = inst.operands();
                Rewrite::Replace(original)
            }
            Op::CopyMemory => {
                let [target, source] = inst.operands();
                let value = b.load(source);
                b.store(target, value);
                Rewrite::Remove
            }
            Op::ConvertPtrToU => {
                let [pointer] = inst.operands();
                Rewrite::Replace(address_of(b, pointer)?)
            }
            Op::ExtInst if inst.math() == Some(Math::Modf) => return_both_parts(b, Math::ModfStruct, inst),
            Op::ExtInst if inst.math() == Some(Math::Frexp) => return_both_parts(b, Math::FrexpStruct, inst),
            _ => Rewrite::Keep,
        })
    })
}

/// Also clamps constant indices: one out of bounds is undefined in SPIR-V, but an error in some targets.
pub(super) fn flatten(b: &mut Builder<'_>, chain: &mut Inst) -> Rewrite {
    let [base] = chain.operands();
    if chain.indices_mut().is_empty() {
        return Rewrite::Replace(base);
    }
    let mut ty = b.pointee(base);
    for index in chain.indices_mut() {
        let len = match b.ty(ty) {
            Type::Array { len: Length::Constant(_) | Length::Runtime, .. } => LONGEST_ARRAY,
            _ => b.part_count(ty).unwrap_or(LONGEST_ARRAY),
        };
        if b.index(*index).is_some_and(|index| index >= len) {
            *index = b.uint(len - 1);
        }
        ty = b.indexed(ty, *index);
    }
    let class = b.class_of(base).unwrap_or(StorageClass::Function);
    if b.kind(chain.result()) != Type::Pointer(class, ty) {
        chain.ty = b.pointer(class, ty);
        b.set_type_of(chain.result(), chain.ty);
    }
    if let (root, earlier @ [_, ..]) = b.path(base) {
        chain.args = [&[root], earlier, chain.indices_mut()].concat().into();
    }
    Rewrite::Keep
}

/// The device address of what a pointer leads to.
fn address_of(b: &mut Builder<'_>, pointer: ValueId) -> Result<ValueId> {
    let (root, indices) = b.path(pointer);
    let (indices, mut ty) = (indices.to_vec(), b.pointee(root));
    let [mut address] = b.producer(root).map_or([root], Inst::operands);
    for index in indices {
        let (scale, count) = match b.ty(ty) {
            Type::Struct(_) => (b.members(ty)[b.index(index).unwrap_or(0) as usize].offset, None),
            Type::Array { stride, .. } => (stride, Some(index)),
            Type::Numeric(scalar, _) => (Some(scalar.size()), Some(index)),
            _ => (None, None),
        };
        ty = b.indexed(ty, index);
        // A matrix has its layout from the member that it is, which an address would lose.
        let Some(scale) = scale.filter(|_| !matches!(b.ty(b.innermost(ty)), Type::Matrix { .. })) else {
            return Err(b.refuse_everywhere(b.line, "the address of a matrix", "take the address of its block"));
        };
        let long = b.type_of(address);
        let mut bytes = b.splat(long, scale.into());
        if let Some(count) = count {
            let count = b.resize(count, Scalar::U64);
            bytes = b.binary(Op::IMul, count, bytes);
        }
        address = b.binary(Op::IAdd, address, bytes);
    }
    Ok(address)
}

/// `modf` and `frexp` write their second result through a pointer.
fn return_both_parts(b: &mut Builder<'_>, function: Math, inst: &Inst) -> Rewrite {
    let [value, pointer] = inst.operands();
    let members = vec![Member::new("first".into(), inst.ty), Member::new("second".into(), b.pointee(pointer))];
    let ty = b.intern_struct(Struct::new("Parts".into(), members));
    let parts = b.math_as(function, ty, &[value]);
    let second = b.extract(parts, 1);
    b.store(pointer, second);
    Rewrite::Replace(b.extract(parts, 0))
}
