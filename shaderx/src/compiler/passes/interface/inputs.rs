//! Builds each loaded input from the plain variables, with no copy in between.

use super::plan::{Part, Plan};
use crate::compiler::ir::{Builder, BuiltIn, Inst, List, Math, Op, Rewrite, TypeId, ValueId};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

/// Takes the place of `access`, which loads an input or interpolates it at a chosen point.
pub(super) fn rewrite(b: &mut Builder<'_>, access: &Inst, plan: &Plan) -> Rewrite {
    let [pointer] = access.operands();
    let (variable, indices) = b.path(pointer);
    let Some(parts) = plan.parts(variable) else { return Rewrite::Keep };
    let indices = List::from(indices);
    let (value, used) = match plan.part_at(b, variable, &indices) {
        Some(part) => (read(b, access, part), part.leaf.path.len()),
        None => {
            let mut path = indices.iter().map_while(|&index| b.index(index)).collect_vec();
            let ty = path.iter().fold(b.pointee(variable), |ty, &index| b.element(ty, index));
            (assemble(b, access, parts, ty, &mut path), path.len())
        }
    };
    Rewrite::Replace(b.index_value(value, &indices[used..]))
}

fn read(b: &mut Builder<'_>, access: &Inst, part: &Part) -> ValueId {
    let leaf = &part.leaf;
    match part.only_plain() {
        Some(plain) if matches!(leaf.io.built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance)) => b.load(plain),
        Some(plain) => {
            let ((scalar, len), whole) = (b.numeric(leaf.ty), read_whole(b, access, plain));
            let own = b.slice(whole, if leaf.io.built_in.is_some() { 0 } else { leaf.io.component }, len);
            b.bitcast(own, scalar)
        }
        None if leaf.io.built_in == Some(BuiltIn::HelperInvocation) => b.op(Op::IsHelperInvocationEXT, leaf.ty, &[]),
        None => b.zero(leaf.ty),
    }
}

fn read_whole(b: &mut Builder<'_>, access: &Inst, plain: ValueId) -> ValueId {
    // What is not interpolated is the same at every point.
    let Some(function) = access.math().filter(|_| !b.global(plain).io.interpolation.flat) else { return b.load(plain) };
    let mut operands = vec![plain];
    for &point in &access.args[1..] {
        operands.push(if function == Math::InterpolateAtOffset { b.resize(point, Scalar::F32) } else { point });
    }
    b.math_as(function, b.pointee(plain), &operands)
}

/// The value of type `ty` at `path`, from all the parts below it.
fn assemble(b: &mut Builder<'_>, access: &Inst, parts: &[Part], ty: TypeId, path: &mut Vec<u32>) -> ValueId {
    let Some(first) = parts.iter().find(|part| part.leaf.path.starts_with(path)) else { return b.zero(ty) };
    if first.leaf.path.len() == path.len() {
        return read(b, access, first);
    }
    let mut values = Vec::new();
    for index in 0..b.part_count(ty).unwrap_or(0) {
        path.push(index);
        values.push(assemble(b, access, parts, b.element(ty, index), path));
        path.pop();
    }
    b.construct(ty, &values)
}
