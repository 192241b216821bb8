//! Builds each loaded input from the plain variables, with no copy in between.

use rustc_hash::FxHashMap;

use super::{Declared, leaf_at};
use crate::compiler::ir::{Builder, BuiltIn, Op, Rewrite, TypeId, ValueId};
use crate::compiler::reflect::Leaf;

pub(super) fn rewrite(b: &mut Builder<'_>, pointer: ValueId, declared: &FxHashMap<ValueId, Declared>) -> Rewrite {
    let (variable, indices) = b.path(pointer);
    let Some(leaves) = declared.get(&variable) else { return Rewrite::Keep };
    let indices = indices.to_vec();
    let (value, used) = match leaf_at(b, leaves, &indices) {
        Some((leaf, plain)) => (read(b, leaf, plain), leaf.path.len()),
        None => {
            let mut path: Vec<u32> = indices.iter().map_while(|&index| b.index(index)).collect();
            let ty = path.iter().fold(b.pointee(variable), |ty, &index| b.element(ty, index));
            (assemble(b, leaves, ty, &mut path), path.len())
        }
    };
    Rewrite::Replace(b.index_value(value, &indices[used..]))
}

fn read(b: &mut Builder<'_>, leaf: &Leaf, plain: Option<ValueId>) -> ValueId {
    match plain {
        Some(plain) => {
            let ((scalar, len), whole) = (b.numeric(leaf.ty), b.load(plain));
            let part = b.slice(whole, if leaf.io.built_in.is_some() { 0 } else { leaf.io.component }, len);
            b.bitcast(part, scalar)
        }
        None if leaf.io.built_in == Some(BuiltIn::HelperInvocation) => b.op(Op::IsHelperInvocationEXT, leaf.ty, &[]),
        None => b.zero(leaf.ty),
    }
}

fn assemble(b: &mut Builder<'_>, leaves: &Declared, ty: TypeId, path: &mut Vec<u32>) -> ValueId {
    match leaves.iter().find(|(leaf, _)| leaf.path.starts_with(path)) {
        None => b.zero(ty),
        Some((leaf, plain)) if leaf.path.len() == path.len() => read(b, leaf, *plain),
        Some(_) => {
            let count = b.part_count(ty).unwrap_or(0);
            let part = |index: u32| {
                path.push(index);
                let part = assemble(b, leaves, b.element(ty, index), path);
                path.pop();
                part
            };
            let parts: Vec<ValueId> = (0..count).map(part).collect();
            b.construct(ty, &parts)
        }
    }
}
