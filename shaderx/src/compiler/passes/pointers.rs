//! Leaves one way to reach memory: a load, store or atomic through one access chain from a variable or an address.

use super::Result;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{
    Builder, Id, Inst, Length, Line, Math, Member, Module, Op, Rewrite, StorageClass, Struct, Type,
};
use crate::layout::Scalar;

pub(super) fn chosen_at_run_time(module: &Module, line: Line) -> Diagnostic {
    let feature = "a pointer, texture or sampler that is stored, returned or chosen at run time";
    module.refuse_everywhere(line, feature, "use each resource in its own branch, or index an array of them")
}

pub(super) fn run(module: &mut Module) -> Result {
    module.rewrite(|b, inst| {
        Ok(match inst.op {
            Op::CopyObject => Rewrite::Replace(inst.args[0]),
            Op::CopyMemory => {
                let value = b.load(inst.args[1]);
                b.store(inst.args[0], value);
                Rewrite::Remove
            }
            Op::AccessChain => flatten(b, inst),
            Op::ConvertPtrToU => Rewrite::Replace(address_of(b, inst.args[0])?),
            Op::ExtInst if matches!(inst.math(), Some(Math::Modf | Math::Frexp)) => return_both_parts(b, inst),
            Op::Select | Op::FunctionCall | Op::CompositeExtract if b.is_reference(inst.id) => {
                return Err(chosen_at_run_time(b, inst.line));
            }
            Op::Store if b.is_reference(inst.args[1]) => return Err(chosen_at_run_time(b, inst.line)),
            _ => Rewrite::Keep,
        })
    })
}

/// Also clamps constant indices: one out of bounds is undefined in SPIR-V, but an error in WGSL.
pub(super) fn flatten(b: &mut Builder<'_>, chain: &mut Inst) -> Rewrite {
    if chain.args.len() == 1 {
        return Rewrite::Replace(chain.args[0]);
    }
    let mut ty = b.pointee(chain.args[0]);
    for index in &mut chain.args[1..] {
        let len = b
            .part_count(ty)
            .filter(|_| !matches!(b.ty(ty), Type::Array { len: Length::Constant(_), .. }))
            .unwrap_or(1 << 28);
        if b.index(*index).is_some_and(|index| index >= len) {
            *index = b.uint(len - 1);
        }
        ty = b.indexed(ty, *index);
    }
    let class = b.class_of(chain.args[0]).unwrap_or(StorageClass::Function);
    if b.kind(chain.id) != Type::Pointer(class, ty) {
        chain.ty = b.pointer(class, ty);
        b.set_type_of(chain.id, chain.ty);
    }
    if let (root, earlier @ [_, ..]) = b.path(chain.args[0]) {
        chain.args = [&[root], earlier, &chain.args[1..]].concat();
    }
    Rewrite::Keep
}

/// The device address of what a pointer leads to.
fn address_of(b: &mut Builder<'_>, pointer: Id) -> Result<Id> {
    let (root, indices) = b.path(pointer);
    let (indices, mut ty) = (indices.to_vec(), b.pointee(root));
    let mut address = b.producer(root).map_or(root, |conversion| conversion.args[0]);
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
fn return_both_parts(b: &mut Builder<'_>, inst: &Inst) -> Rewrite {
    let member = |name: &str, ty: Id| Member::new(name.into(), ty);
    let members = vec![member("first", inst.ty), member("second", b.pointee(inst.args[1]))];
    let ty = b.intern_struct(Struct::new("Parts".into(), members));
    let function = if inst.math() == Some(Math::Modf) { Math::ModfStruct } else { Math::FrexpStruct };
    let parts = b.emit(Op::ExtInst, ty, vec![inst.args[0]], vec![function as u32]);
    let second = b.extract(parts, 1);
    b.store(inst.args[1], second);
    Rewrite::Replace(b.extract(parts, 0))
}
