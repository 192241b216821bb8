//! WGSL input, whose text reaches the WGSL target as the user wrote it.

use std::collections::BTreeSet;

use crate::compiler::ir::{Id, Line, Module};
use crate::compiler::model::{Access, ResourceKind, Stage, Wgsl, WgslFeature};
use crate::compiler::passes::Context;
use crate::compiler::reflect::{self, Declaration, Usage};
use crate::compiler::{Diagnostic, Target};

pub(super) fn pass_on(mut code: Wgsl, module: &Module, context: &Context<'_>) -> Result<Wgsl, Diagnostic> {
    let declarations = &reflect::declarations(module, context.facts)?;
    if context.options.flip_y && module.entry_points.iter().any(|entry| entry.stage == Stage::Vertex) {
        let help = "negate Y in the shader, and leave the setting off for this file";
        return Err(module.refuse(Line::default(), "WGSL source with the setting `flip-y`", Target::Wgsl, help));
    }
    if let Some((variable, line)) = writable_in_vertex_stage(module, declarations) {
        let feature = format!("writable storage in the vertex stage (`{}`)", module.display_name(variable));
        return Err(module.refuse(line, &feature, Target::Wgsl, "declare a binding with `read` access for that stage"));
    }
    let mut features = BTreeSet::from_iter(code.features);
    for declaration in declarations {
        let ResourceKind::StorageTexture { format: Some(format), access, .. } = declaration.kind else { continue };
        let Some(tier) = (if access == Access::ReadWrite { format.read_write_tier() } else { Some(format.tier()) })
        else {
            let feature = format!("reading and writing one {} storage texture", format.name());
            let help = "read from one texture and write to another";
            return Err(module.refuse(module.declaration_line(declaration.variable), &feature, Target::Wgsl, help));
        };
        features.extend(
            [None, Some(WgslFeature::TextureFormatsTier1), Some(WgslFeature::TextureFormatsTier2)][usize::from(tier)],
        );
    }
    code.features = features.into_iter().collect();
    Ok(code)
}

/// naga allows this, and WebGPU does not.
fn writable_in_vertex_stage(module: &Module, declarations: &[Declaration]) -> Option<(Id, Line)> {
    let writable = declarations.iter().filter(|it| it.kind.is_writable());
    writable.clone().next()?;
    let producers = module.producers();
    module.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex).find_map(|entry| {
        let usage = Usage::of(module, &producers, entry);
        writable.clone().find_map(|it| Some((it.variable, usage.0.get(&it.variable)?.line)))
    })
}
