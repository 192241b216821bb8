//! WGSL input, whose text reaches the WGSL target as the reader has left it, but for what the settings change.

use std::collections::BTreeSet;

use super::{limits, passes, wgpu_dialect};
use crate::compiler::input::{Edits, OverrideFacts, Verbatim};
use crate::compiler::ir::Module;
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::{Count, ResourceKind, Stage, WgpuFeature, Wgsl, WgslFeature};
use crate::compiler::passes::capabilities::Feature;
use crate::compiler::passes::{Context, Result, discard};
use crate::compiler::text::source_lines;
use crate::compiler::{Diagnostic, WgslDialect};
use crate::layout::Scalar;

pub(super) fn pass_on(verbatim: &Verbatim, module: &Module, context: &Context<'_>) -> Result<Wgsl> {
    let mut features = BTreeSet::new();
    features.extend(&verbatim.features);
    match context.options.wgsl_dialect {
        WgslDialect::Webgpu => check_for_browsers(verbatim, module, context, &mut features).map_err(offer_dialect)?,
        WgslDialect::Wgpu => {
            wgpu_dialect::check_binding_arrays(module, context)?;
            if module
                .globals
                .iter()
                .any(|&it| context.resource(module, it).is_some_and(|it| it.count == Count::Unsized))
            {
                features.insert(WgslFeature::Wgpu(WgpuFeature::PartiallyBoundBindingArray));
            }
        }
    }
    // Browsers need this line and native wgpu refuses it, so it goes first, where a host can strip it.
    let mut source = String::from(if features.contains(&WgslFeature::Subgroups) { "enable subgroups;\n" } else { "" });
    let mut copied = 0;
    for (range, text) in edits(verbatim, module, context)? {
        source.extend([&verbatim.code[copied..range.start], &text]);
        copied = range.end;
    }
    Ok(Wgsl::new(source + &verbatim.code[copied..], features.into_iter().collect_vec()))
}

/// Also adds the features that storage textures need.
fn check_for_browsers(
    verbatim: &Verbatim,
    module: &Module,
    context: &Context<'_>,
    features: &mut BTreeSet<WgslFeature>,
) -> Result {
    if let Some(error) = &verbatim.browser_error {
        return Err(error.clone());
    }
    passes::check_support(module, context)?;
    // A browser counts the uses that have no effect too.
    for entry in module.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex) {
        for &variable in &entry.static_uses {
            if context.resource(module, variable).is_some_and(|resource| resource.kind.is_writable()) {
                context.require(module, module.declaration_line(variable), Feature::VertexStageStores)?;
            }
        }
    }
    // The text keeps the declarations that nothing uses, and they need their features too.
    for &variable in &module.globals {
        let kind = context.resource(module, variable).map(|resource| &resource.kind);
        if let Some(&ResourceKind::StorageTexture { format: Some(format), access, .. }) = kind {
            let line = module.declaration_line(variable);
            // The highest tier includes those below it.
            features.extend(limits::storage_texture_features(module, context, line, format, access)?.last());
        }
    }
    Ok(())
}

fn offer_dialect(error: Diagnostic) -> Diagnostic {
    if error.help.as_ref().is_some_and(|help| help.contains("wgsl-dialect")) {
        return error;
    }
    let offer = "if only native wgpu runs the shader, set `wgsl-dialect = \"wgpu\"`";
    let help = error.help.as_ref().map_or_else(|| offer.to_owned(), |help| format!("{help}; {offer}"));
    error.help(help)
}

/// What the settings change, and what wgpu needs for a `discard`, in the order of the text.
fn edits(verbatim: &Verbatim, module: &Module, context: &Context<'_>) -> Result<Edits> {
    let mut edits = Vec::new();
    if context.options.flip_y {
        edits.extend(verbatim.flip_y.clone());
    }
    for declared in &context.facts.overrides {
        if let Some(value) = declared.setting(context.options) {
            edits.push((declared.default_text.clone(), format!(" = {}", literal(declared, value))));
        }
    }
    if discard::comes_before_derivative(module) {
        edits.extend(verbatim.deferred_discards.clone());
        if discard::comes_before_store(module) {
            edits.extend(verbatim.guarded_stores.clone()?);
        }
    }
    if context.options.debug_info {
        for &(offset, line) in &verbatim.jumps {
            let comment = source_lines::comment(&module.sources.files[line.file as usize].path, line.number);
            if !edits.iter().any(|(range, _)| range.start < offset && offset < range.end) {
                edits.insert(0, (offset..offset, comment + "\n"));
            }
        }
    }
    sort_by_key(&mut edits, |(range, _)| (range.start, range.end));
    Ok(edits)
}

/// The linker has checked that the type holds the value.
fn literal(declared: &OverrideFacts, value: f64) -> String {
    match declared.scalar {
        Scalar::Bool => (value != 0.0).to_string(),
        scalar if scalar.is_float() => format!("{}({value:?})", scalar.name()),
        scalar => format!("{}({value})", scalar.name()),
    }
}
