//! The `enable` directives, and the features that the text needs.

use std::borrow::Cow;

use naga::valid::Capabilities;

use super::scan::Item;
use crate::compiler::model::WgslFeature;

const ENABLE_SUBGROUPS: &str = "enable subgroups;\n";

const EXTENSIONS: [(&str, WgslFeature); 5] = [
    ("f16", WgslFeature::ShaderF16),
    ("clip_distances", WgslFeature::ClipDistances),
    ("dual_source_blending", WgslFeature::DualSourceBlending),
    ("subgroups", WgslFeature::Subgroups),
    ("primitive_index", WgslFeature::PrimitiveIndex),
];

/// What naga must allow for core WebGPU and its optional features.
pub(super) fn portable_capabilities() -> Capabilities {
    Capabilities::default()
        | Capabilities::LINEAR_INTERPOLATION
        | Capabilities::SHADER_FLOAT16
        | Capabilities::CLIP_DISTANCES
        | Capabilities::DUAL_SOURCE_BLENDING
        | Capabilities::SUBGROUP
        | Capabilities::PRIMITIVE_INDEX
        | Capabilities::IMMEDIATES
        | Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS
}

/// Each extension that is enabled, with the offset of its directive.
pub(super) fn extensions<'t>(text: &'t str, items: &[Item]) -> Vec<(&'t str, usize)> {
    let directives = items.iter().filter(|item| item.keyword(text) == "enable");
    let operands = directives.flat_map(|item| item.operands(text).map(|name| (name, item.span.start)));
    operands.filter(|(name, _)| !matches!(*name, "," | ";")).collect()
}

pub(super) fn feature(extension: &str) -> Option<WgslFeature> {
    EXTENSIONS.iter().find(|(name, _)| *name == extension).map(|&(_, feature)| feature)
}

/// naga has subgroups but refuses to enable them. Every offset and line stays as it is.
pub(super) fn without_subgroups<'t>(text: &'t str, items: &[Item]) -> Cow<'t, str> {
    let mut result = Cow::Borrowed(text);
    for item in items.iter().filter(|item| item.keyword(text) == "enable") {
        let extensions = extensions(text, std::slice::from_ref(item));
        let others: Vec<_> = extensions.iter().map(|(name, _)| *name).filter(|name| *name != "subgroups").collect();
        if others.len() < extensions.len() {
            let kept = if others.is_empty() { String::new() } else { format!("enable {};", others.join(",")) };
            let line_breaks = "\n".repeat(text[item.span.clone()].matches('\n').count());
            let padding = " ".repeat(item.span.len() - kept.len() - line_breaks.len());
            result.to_mut().replace_range(item.span.clone(), &[kept, padding, line_breaks].concat());
        }
    }
    result
}

/// Browsers need the directive and native wgpu refuses it, so it goes where a host can strip it.
pub(super) fn with_subgroups_first(text: &str, without: &str) -> String {
    let is_first_only = text.strip_prefix(ENABLE_SUBGROUPS) == without.get(ENABLE_SUBGROUPS.len()..);
    if is_first_only { text.to_owned() } else { [ENABLE_SUBGROUPS, without].concat() }
}

pub(super) fn uses_subgroups(module: &naga::Module) -> bool {
    use naga::BuiltIn::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    use naga::Expression::{SubgroupBallotResult, SubgroupOperationResult};
    let is_built_in = |binding: &Option<naga::Binding>| {
        matches!(binding, Some(naga::Binding::BuiltIn(NumSubgroups | SubgroupId | SubgroupSize | SubgroupInvocationId)))
    };
    let takes_built_in = |argument: &naga::FunctionArgument| match &module.types[argument.ty].inner {
        naga::TypeInner::Struct { members, .. } => members.iter().any(|member| is_built_in(&member.binding)),
        _ => is_built_in(&argument.binding),
    };
    let functions = module.functions.iter().map(|(_, function)| function);
    functions.chain(module.entry_points.iter().map(|entry| &entry.function)).any(|function| {
        function.arguments.iter().any(takes_built_in)
            || function
                .expressions
                .iter()
                .any(|(_, it)| matches!(it, SubgroupBallotResult | SubgroupOperationResult { .. }))
    })
}
