//! Splits combined image samplers, and gives arrays of resources one dimension.

use rustc_hash::FxHashMap;

use super::{Result, pointers};
use crate::compiler::ir::{Builder, Global, Id, Length, Module, Op, Rewrite, StorageClass, Type};
use crate::layout::Scalar;

/// A variable that this pass changes.
struct Change {
    /// The lengths of the dimensions that it had.
    dimensions: Vec<Option<u32>>,
    sampler: Option<Id>,
}

pub(super) fn run(module: &mut Module) -> Result {
    let resources: Vec<Id> = module.globals.iter().copied().filter(|&id| module.global(id).is_resource()).collect();
    let changes: FxHashMap<Id, Change> =
        resources.into_iter().filter_map(|id| Some((id, change(module, id)?))).collect();
    if changes.is_empty() && !module.type_ids().into_iter().any(|ty| module.is_handle(ty)) {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        Ok(match inst.op {
            Op::AccessChain if changes.contains_key(&inst.args[0]) => {
                let dimensions = &changes[&inst.args[0]].dimensions;
                let Some((outer, inner)) = inst.args[1..].split_at_checked(dimensions.len()) else {
                    return Ok(Rewrite::Remove);
                };
                let indices = [&[flat_index(b, outer, dimensions)], inner].concat();
                Rewrite::Replace(b.chain(inst.args[0], &indices))
            }
            Op::Load if b.is_handle(inst.ty) || changes.contains_key(&inst.args[0]) => {
                let (variable, indices) = b.path(inst.args[0]);
                let is_declared =
                    b.as_global(variable).is_some_and(|global| global.class == StorageClass::UniformConstant);
                if !is_declared || matches!(b.ty(inst.ty), Type::Array { .. }) {
                    return Err(pointers::chosen_at_run_time(b, inst.line));
                }
                let Some(sampler) = changes.get(&variable).and_then(|change| change.sampler) else {
                    // A parameter may have said less of the texture than its variable does.
                    let is_exact = b.pointee(inst.args[0]) == inst.ty;
                    return Ok(if is_exact { Rewrite::Keep } else { Rewrite::Replace(b.load(inst.args[0])) });
                };
                let indices = indices.to_vec();
                let sampler = b.chain(sampler, &indices);
                let pair = [b.load(inst.args[0]), b.load(sampler)];
                Rewrite::Replace(b.op(Op::SampledImage, inst.ty, &pair))
            }
            Op::Image => b.producer(inst.args[0]).map_or(Rewrite::Keep, |pair| Rewrite::Replace(pair.args[0])),
            _ => Rewrite::Keep,
        })
    })
}

fn change(module: &mut Module, variable: Id) -> Option<Change> {
    let mut inner = module.global(variable).ty;
    let mut dimensions = Vec::new();
    while let Type::Array { element, .. } = module.ty(inner) {
        dimensions.push(module.part_count(inner));
        inner = element;
    }
    let image = if let Type::SampledImage(image) = module.ty(inner) { Some(image) } else { None };
    if image.is_none() && dimensions.len() < 2 {
        return None;
    }
    let len = dimensions.iter().copied().product::<Option<u32>>().map_or(Length::Runtime, Length::Fixed);
    let shaped = |module: &mut Module, element: Id| {
        if dimensions.is_empty() { element } else { module.intern(Type::Array { element, len, stride: None }) }
    };
    let ty = shaped(module, image.unwrap_or(inner));
    module.edit_global(variable, |global| global.ty = ty);
    let sampler = image.map(|_| {
        let sampler = module.intern(Type::Sampler);
        let sampler =
            Global { ty: shaped(module, sampler), split_from: Some(variable), ..module.global(variable).clone() };
        module.add_global(None, sampler)
    });
    Some(Change { dimensions, sampler })
}

fn flat_index(b: &mut Builder<'_>, indices: &[Id], dimensions: &[Option<u32>]) -> Id {
    indices[1..].iter().zip(&dimensions[1..]).fold(indices[0], |outer, (&index, len)| {
        let len = len.unwrap_or(1);
        if let (Some(outer), Some(index)) = (b.index(outer), b.index(index)) {
            return b.uint(outer.wrapping_mul(len).wrapping_add(index));
        }
        let (outer, index) = (b.resize(outer, Scalar::U32), b.resize(index, Scalar::U32));
        let start = b.binary_with(Op::IMul, outer, len.into());
        b.binary(Op::IAdd, start, index)
    })
}
