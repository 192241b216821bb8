//! Joins each combined image sampler again, so that it is one descriptor at its declared binding.
//!
//! ```text
//! before: texture2D map; sampler map_sampler;   texture(sampler2D(map, map_sampler), uv)
//! after:  sampler2D map;                        texture(map, uv)
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{Dim, Module, Op, Rewrite, Type, TypeId, ValueId, View};
use crate::compiler::passes::Result;

pub(super) fn run(module: &mut Module) -> Result {
    let mut textures = FxHashSet::default();
    for sampler in module.globals.clone() {
        // A texel buffer's descriptor has no sampler, whatever its declaration says.
        if let Some(texture) = module.global(sampler).split_from
            && module.image(module.type_of(texture)).is_some_and(|image| image.dim != Dim::DimBuffer)
        {
            let ty = with_sampler(module, module.global(texture).ty);
            module.edit_global(texture, |global| global.ty = ty);
            textures.insert(texture);
        }
    }
    if textures.is_empty() {
        return Ok(());
    }
    // For each image that was taken out of a combined one, that.
    let mut wholes: FxHashMap<ValueId, ValueId> = FxHashMap::default();
    module.rewrite(|b, inst| {
        Ok(match inst.view() {
            View::AccessChain { base, indices } if textures.contains(&base) => Rewrite::Replace(b.chain(base, indices)),
            View::Load { pointer } if textures.contains(&b.root(pointer)) => {
                let whole = b.load(pointer);
                let image = b.op(Op::Image, inst.ty, &[whole]);
                wholes.insert(image, whole);
                Rewrite::Replace(image)
            }
            View::SampledImage { image, sampler } => {
                let is_split = b.as_global(b.root(sampler)).is_some_and(|global| global.split_from.is_some());
                wholes.get(&image).filter(|_| is_split).map_or(Rewrite::Keep, |&whole| Rewrite::Replace(whole))
            }
            _ => Rewrite::Keep,
        })
    })
}

/// `ty` is an image or an array of them.
fn with_sampler(module: &mut Module, ty: TypeId) -> TypeId {
    let joined = match module.ty(ty) {
        Type::Array { element, len, stride } => Type::Array { element: with_sampler(module, element), len, stride },
        _ => Type::SampledImage(ty),
    };
    module.intern(joined)
}
