//! Builds each loaded input from the plain variables, with no copy in between.

use super::plan::{Part, Plan};
use crate::compiler::ir::{Builder, BuiltIn, Op, Rewrite, TypeId, ValueId};

/// Takes the place of a load through `pointer`.
pub(super) fn rewrite(b: &mut Builder<'_>, pointer: ValueId, plan: &Plan) -> Rewrite {
    let (variable, indices) = b.path(pointer);
    let Some(parts) = plan.parts(variable) else { return Rewrite::Keep };
    let indices = indices.to_vec();
    let (value, used) = match plan.part_at(b, variable, &indices) {
        Some(part) => (read(b, part), part.leaf.path.len()),
        None => {
            let mut path: Vec<u32> = indices.iter().map_while(|&index| b.index(index)).collect();
            let ty = path.iter().fold(b.pointee(variable), |ty, &index| b.element(ty, index));
            (assemble(b, parts, ty, &mut path), path.len())
        }
    };
    Rewrite::Replace(b.index_value(value, &indices[used..]))
}

fn read(b: &mut Builder<'_>, part: &Part) -> ValueId {
    let leaf = &part.leaf;
    match part.only_plain() {
        Some(plain) => {
            let ((scalar, len), whole) = (b.numeric(leaf.ty), b.load(plain));
            let own = b.slice(whole, if leaf.io.built_in.is_some() { 0 } else { leaf.io.component }, len);
            b.bitcast(own, scalar)
        }
        None if leaf.io.built_in == Some(BuiltIn::HelperInvocation) => b.op(Op::IsHelperInvocationEXT, leaf.ty, &[]),
        None => b.zero(leaf.ty),
    }
}

/// The value of type `ty` at `path`, from all the parts below it.
fn assemble(b: &mut Builder<'_>, parts: &[Part], ty: TypeId, path: &mut Vec<u32>) -> ValueId {
    let Some(first) = parts.iter().find(|part| part.leaf.path.starts_with(path)) else { return b.zero(ty) };
    if first.leaf.path.len() == path.len() {
        return read(b, first);
    }
    let mut values = Vec::new();
    for index in 0..b.part_count(ty).unwrap_or(0) {
        path.push(index);
        values.push(assemble(b, parts, b.element(ty, index), path));
        path.pop();
    }
    b.construct(ty, &values)
}
