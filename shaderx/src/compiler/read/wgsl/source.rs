//! What WGSL input knows beyond its SPIR-V.

use std::sync::Arc;

use naga::{AddressSpace, ImageClass, StorageAccess, TypeInner};

use super::{File, constants, directives, overrides};
use crate::compiler::Diagnostic;
use crate::compiler::input::{Facts, OverrideFacts};
use crate::compiler::ir::Global;
use crate::compiler::model::{Wgsl, WgslFeature};

/// `native` is the text without `enable subgroups`.
pub(super) fn facts(module: &naga::Module, file: &File, native: &str, refusal: Option<Diagnostic>) -> Facts {
    let File { text, items, .. } = *file;
    let has_immediates = module.global_variables.iter().any(|(_, it)| it.space == AddressSpace::Immediate);
    let extensions = directives::extensions(text, items).into_iter();
    let mut features: Vec<_> = extensions.filter_map(|(name, _)| directives::feature(name)).collect();
    features.extend(has_immediates.then_some(WgslFeature::Immediates));
    features.extend(directives::uses_subgroups(module).then_some(WgslFeature::Subgroups));
    let source = if features.contains(&WgslFeature::Subgroups) {
        directives::with_subgroups_first(text, native)
    } else {
        text.to_owned()
    };
    let describe = |((handle, it), id): ((_, &naga::Override), u32)| {
        let line = file.lines.line_of(module.overrides.get_span(handle));
        let has_literal_default = it.init.is_some_and(|value| constants::literal(module, value).is_some());
        Some(OverrideFacts { name: it.name.clone()?, id, line, has_explicit_id: it.id.is_some(), has_literal_default })
    };
    Facts {
        verbatim: Some(Arc::new(refusal.map_or(Ok(Wgsl { source, features }), Err))),
        has_immediates,
        constants: constants::find(text, items, module),
        overrides: module.overrides.iter().zip(overrides::ids(module)).filter_map(describe).collect(),
        ..Facts::default()
    }
}

/// Makes a resource of type `ty` what the text declares.
pub(super) fn describe_variable(module: &naga::Module, ty: naga::Handle<naga::Type>, global: &mut Global) {
    match module.types[ty].inner {
        TypeInner::BindingArray { base, .. } => describe_variable(module, base, global),
        TypeInner::Sampler { comparison } => global.is_comparison = comparison,
        TypeInner::Image { class: ImageClass::Storage { access, .. }, .. } => {
            global.is_read_write = access.contains(StorageAccess::LOAD | StorageAccess::STORE);
        }
        ref inner => global.min_size = inner.try_size(module.to_ctx()),
    }
}
