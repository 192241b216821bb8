//! Finds the samplers that the source declares for comparisons. SPIR-V has one type for all samplers.

use rustc_hash::FxHashMap;

use super::lexer::{self, Syntax};
use crate::compiler::ir::{Module, Type, ValueId};
use crate::compiler::lists::CollectVec;

pub(super) fn mark(module: &mut Module) {
    let is_sampler = |&id: &ValueId| module.ty(module.innermost(module.global(id).ty)) == Type::Sampler;
    let samplers = module.globals.iter().copied().filter(is_sampler).collect_vec();
    if samplers.is_empty() {
        return;
    }
    let sources = module.sources.clone();
    let mut declared = FxHashMap::default();
    for text in sources.files.iter().filter_map(|file| file.text.as_deref()) {
        note_declarations(text, &mut declared);
    }
    for sampler in samplers {
        // A member of a struct is called `material.shadow`.
        let name = module.display_name(sampler).rsplit('.').next().unwrap_or_default();
        if declared.get(name) == Some(&true) {
            module.edit_global(sampler, |global| global.is_comparison = true);
        }
    }
}

/// Notes for each name of a sampler whether all its declarations, in any scope or `#if`, are for comparisons.
fn note_declarations<'t>(text: &'t str, declared: &mut FxHashMap<&'t str, bool>) {
    // The type of the declaration that is being read, and whether a name comes next.
    let (mut is_comparison, mut expects_name) = (None, false);
    let mut depth = 0;
    for token in lexer::tokens(text, Syntax::C) {
        match (token.text, is_comparison) {
            ("samplerShadow" | "SamplerComparisonState", _) => {
                (is_comparison, expects_name, depth) = (Some(true), true, 0)
            }
            ("sampler" | "SamplerState", _) => (is_comparison, expects_name, depth) = (Some(false), true, 0),
            (_, None) => {}
            ("(" | "[", _) => depth += 1,
            (")" | "]", _) if depth > 0 => depth -= 1,
            (";" | ")" | "{", _) => is_comparison = None,
            (",", _) => expects_name = depth == 0,
            (name, Some(is_comparison)) if expects_name && depth == 0 => {
                *declared.entry(name).or_insert(true) &= is_comparison;
                expects_name = false;
            }
            _ => {}
        }
    }
}
