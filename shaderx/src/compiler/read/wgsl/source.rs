//! What WGSL input knows beyond its IR.

use std::sync::Arc;

use naga::AddressSpace;

use super::{File, constants, directives, lower};
use crate::compiler::Diagnostic;
use crate::compiler::input::{Facts, OverrideFacts};
use crate::compiler::model::{Wgsl, WgslFeature};

/// `native` is the text without `enable subgroups`.
pub(super) fn facts(module: &naga::Module, file: &File, native: &str, refusal: Option<Diagnostic>) -> Facts {
    let (text, items) = (&file.text.code[..], file.items);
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
        let line = file.text.line_of(module.overrides.get_span(handle));
        let has_literal_default = it.init.is_some_and(|value| constants::literal(module, value).is_some());
        Some(OverrideFacts { name: it.name.clone()?, id, line, has_explicit_id: it.id.is_some(), has_literal_default })
    };
    Facts {
        verbatim: Some(Arc::new(refusal.map_or(Ok(Wgsl { source, features }), Err))),
        has_immediates,
        has_wgsl_guarantees: true,
        constants: constants::find(text, items, module),
        overrides: module.overrides.iter().zip(lower::override_ids(module)).filter_map(describe).collect(),
        ..Facts::default()
    }
}
