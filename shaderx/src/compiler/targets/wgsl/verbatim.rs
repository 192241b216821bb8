//! WGSL input, whose text reaches the WGSL target as the user wrote it.

use std::collections::BTreeSet;

use super::{limits, passes};
use crate::compiler::ir::{Line, Module};
use crate::compiler::model::{ResourceKind, Stage, Wgsl};
use crate::compiler::passes::{Context, Result};

pub(super) fn pass_on(mut code: Wgsl, module: &Module, context: &Context<'_>) -> Result<Wgsl> {
    if context.options.flip_y && module.entry_points.iter().any(|entry| entry.stage == Stage::Vertex) {
        let help = "negate Y in the shader, and leave the setting off for this file";
        return context.refuse(module, Line::default(), "WGSL source with the setting `flip-y`", help);
    }
    passes::check_support(module, context)?;
    // The text keeps the declarations that nothing uses, and they need their features too.
    let mut features = BTreeSet::from_iter(code.features);
    for &variable in &module.globals {
        let kind = context.resource(module, variable).map(|resource| &resource.kind);
        if let Some(&ResourceKind::StorageTexture { format: Some(format), access, .. }) = kind {
            let line = module.declaration_line(variable);
            // The highest tier includes those below it.
            features.extend(limits::storage_texture_features(module, context, line, format, access)?.last());
        }
    }
    code.features = features.into_iter().collect();
    Ok(code)
}
