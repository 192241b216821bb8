//! Splits combined image samplers, and gives arrays of resources one dimension.
//!
//! ```text
//! before: sampler2D maps[2][3];   texture(maps[i][j], uv)
//! after:  texture2D maps[6]; sampler maps_sampler[6];
//!         texture(sampler2D(maps[i * 3 + j], maps_sampler[i * 3 + j]), uv)
//! ```

use rustc_hash::FxHashMap;

use super::{Result, pointers};
use crate::compiler::ir::{
    Builder, Global, Inst, Length, Module, Op, Rewrite, StorageClass, Type, TypeId, ValueId, View,
};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

/// A variable that this pass changes.
struct Change {
    /// The lengths of the dimensions that it had.
    dimensions: Vec<Option<u32>>,
    sampler: Option<ValueId>,
}

pub(super) fn run(module: &mut Module) -> Result {
    let resources = module.globals.iter().copied().filter(|&id| module.global(id).is_resource()).collect_vec();
    let changes: FxHashMap<ValueId, Change> =
        resources.into_iter().filter_map(|id| Some((id, change(module, id)?))).collect();
    if changes.is_empty() && !module.type_ids().iter().any(|&ty| module.is_handle(ty)) {
        return Ok(());
    }
    module.rewrite(|b, inst| match inst.view() {
        View::AccessChain { base, indices } if changes.contains_key(&base) => {
            let dimensions = &changes[&base].dimensions;
            let Some((outer, inner)) = indices.split_at_checked(dimensions.len()) else { return Ok(Rewrite::Remove) };
            let indices = [&[flat_index(b, outer, dimensions)], inner].concat();
            Ok(Rewrite::Replace(b.chain(base, &indices)))
        }
        View::Load { pointer } if b.is_handle(inst.ty) || changes.contains_key(&pointer) => {
            load_handle(b, pointer, inst.ty, &changes)
        }
        _ if matches!(inst.op, Op::Image) => {
            let [sampled_image] = inst.operands();
            match b.producer(sampled_image).map(Inst::view) {
                Some(View::SampledImage { image, .. }) => Ok(Rewrite::Replace(image)),
                _ => Ok(Rewrite::Keep),
            }
        }
        _ => Ok(Rewrite::Keep),
    })
}

fn load_handle(
    b: &mut Builder<'_>,
    pointer: ValueId,
    ty: TypeId,
    changes: &FxHashMap<ValueId, Change>,
) -> Result<Rewrite> {
    let (variable, indices) = b.path(pointer);
    let is_declared = b.as_global(variable).is_some_and(|global| global.class == StorageClass::UniformConstant);
    if !is_declared || matches!(b.ty(ty), Type::Array { .. }) {
        return Err(pointers::chosen_at_run_time(b, b.line));
    }
    let Some(sampler) = changes.get(&variable).and_then(|change| change.sampler) else {
        // A parameter may have said less of the texture than its variable does.
        return Ok(if b.pointee(pointer) == ty { Rewrite::Keep } else { Rewrite::Replace(b.load(pointer)) });
    };
    let indices = indices.to_vec();
    let sampler = b.chain(sampler, &indices);
    let pair = [b.load(pointer), b.load(sampler)];
    Ok(Rewrite::Replace(b.op(Op::SampledImage, ty, &pair)))
}

fn change(module: &mut Module, variable: ValueId) -> Option<Change> {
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
    let shaped = |module: &mut Module, element: TypeId| {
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

fn flat_index(b: &mut Builder<'_>, indices: &[ValueId], dimensions: &[Option<u32>]) -> ValueId {
    let mut flat = indices[0];
    for (&index, len) in indices.iter().zip(dimensions).skip(1) {
        let len = len.unwrap_or(1);
        flat = if let (Some(outer), Some(index)) = (b.index(flat), b.index(index)) {
            b.uint(outer.wrapping_mul(len).wrapping_add(index))
        } else {
            let (outer, index) = (b.resize(flat, Scalar::U32), b.resize(index, Scalar::U32));
            let start = b.binary_with(Op::IMul, outer, len.into());
            b.binary(Op::IAdd, start, index)
        };
    }
    flat
}
