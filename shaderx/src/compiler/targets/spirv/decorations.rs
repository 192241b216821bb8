//! The decorations that Vulkan needs and the IR does not keep.

use rspirv::spirv::Decoration;
use rustc_hash::FxHashSet;

use crate::compiler::ir::{Inst, Module, StorageClass, Type, ValueId, View};
use crate::compiler::model::{Access, ResourceKind};
use crate::compiler::passes::Context;

pub(super) fn of(module: &Module, context: &Context<'_>) -> Vec<(ValueId, Decoration)> {
    let mut decorations = Vec::new();
    for &variable in &module.globals {
        match access(module, context, variable) {
            Some(Access::Read) => decorations.push((variable, Decoration::NonWritable)),
            Some(Access::Write) => decorations.push((variable, Decoration::NonReadable)),
            Some(Access::ReadWrite) | None => {}
        }
    }
    if may_index_non_uniformly(context) {
        decorations.extend(non_uniform_values(module).into_iter().map(|value| (value, Decoration::NonUniform)));
    }
    decorations
}

/// What a module may do with a storage buffer or a storage image. A device needs a feature for each further right.
pub(super) fn access(module: &Module, context: &Context<'_>, variable: ValueId) -> Option<Access> {
    let global = module.global(variable);
    let is_storage_image = module.image(global.ty).is_some_and(|image| image.storage);
    match context.resource(module, variable)?.kind {
        _ if global.class != StorageClass::StorageBuffer && !is_storage_image => None,
        _ if global.read_only => Some(Access::Read),
        ResourceKind::Buffer { storage, .. } => storage,
        ResourceKind::StorageTexture { access, .. } => Some(access),
        _ => Some(Access::ReadWrite),
    }
}

/// The IR does not say which index differs between invocations, so if any may, all count. In WGSL any may.
pub(super) fn may_index_non_uniformly(context: &Context<'_>) -> bool {
    context.facts.has_non_uniform_indices || context.facts.has_wgsl_guarantees
}

/// The array of resources that an instruction indexes at run time.
pub(super) fn dynamically_indexed(module: &Module, inst: &Inst) -> Option<ValueId> {
    let View::AccessChain { base, indices: &[index, ..] } = inst.view() else { return None };
    let array = module.as_global(base).filter(|it| it.is_resource() && matches!(module.ty(it.ty), Type::Array { .. }));
    (array.is_some() && module.is_local(index)).then_some(base)
}

/// The pointers and handles that come from such an element.
fn non_uniform_values(module: &Module) -> Vec<ValueId> {
    let (mut values, mut known) = (Vec::new(), FxHashSet::default());
    module.visit(|inst| {
        let is_derived = module.makes_reference(inst) && inst.args.iter().any(|arg| known.contains(arg));
        if is_derived || dynamically_indexed(module, inst).is_some() {
            values.push(inst.result());
            known.insert(inst.result());
        }
    });
    values
}
