//! What WGSL says beyond the IR: its text, its constants and its overrides.

use std::collections::BTreeMap;
use std::sync::Arc;

use naga::{AddressSpace, Expression, Handle, Literal};

use super::evaluate::{Constants, Kind, Number};
use super::syntax::{Tree, VariableKind};
use super::text::Edit;
use super::validate::Valid;
use super::{Source, features, lower, rewrite};
use crate::compiler::Diagnostic;
use crate::compiler::input::{Edits, Facts, OverrideFacts, Verbatim};
use crate::compiler::model::Constant;

/// `browser_error` is the first breach of a rule that only browsers have.
pub(super) fn gather(source: &Source, valid: &Valid, browser_error: Option<Diagnostic>) -> Facts {
    let needs = features::needs(source, valid);
    let discards = rewrite::defer_discards(&source.tree);
    let verbatim = Verbatim {
        code: source.text.code.to_string(),
        features: needs.features,
        browser_error: needs.beyond_webgpu.or(browser_error),
        jumps: source.text.jumps(),
        flip_y: for_target(rewrite::flip_y(&source.tree)),
        deferred_discards: for_target(discards.edits),
        guarded_stores: discards.guards.map(for_target).map_err(|fault| source.text.explain(fault)),
    };
    Facts {
        verbatim: Some(Arc::new(verbatim)),
        has_immediates: valid.module.global_variables.iter().any(|(_, it)| it.space == AddressSpace::Immediate),
        has_wgsl_guarantees: true,
        overrides: overrides(&source.tree, &valid.module),
        ..Facts::default()
    }
}

fn for_target(edits: Vec<Edit>) -> Edits {
    edits.into_iter().map(|edit| (edit.span.start..edit.span.end, edit.text)).collect()
}

fn overrides(tree: &Tree, module: &naga::Module) -> Vec<OverrideFacts> {
    let globals = tree.globals.iter().filter(|&&global| tree[global].kind == VariableKind::Override);
    let declarations: BTreeMap<&str, _> = globals.map(|&global| (tree.name_of(global), &tree[global])).collect();
    let mut overrides = Vec::new();
    for ((_, own), id) in module.overrides.iter().zip(lower::override_ids(module)) {
        let (Some(name), Some(scalar)) = (&own.name, module.types[own.ty].inner.scalar()) else { continue };
        let declared = declarations[name.as_str()];
        overrides.push(OverrideFacts {
            name: name.clone(),
            id,
            scalar: lower::scalar(scalar),
            has_explicit_id: own.id.is_some(),
            has_literal_default: own.init.is_some_and(|value| literal(module, value).is_some()),
            default_text: declared.ty.map_or(declared.name, |ty| tree[ty].span).end..declared.span.end,
        });
    }
    overrides
}

/// The scalar constants, in the order of their declarations. naga keeps only those that have a concrete type.
pub(super) fn constants(tree: &Tree, values: &Constants, module: &naga::Module) -> Vec<Constant> {
    let named = module.constants.iter().filter_map(|(_, it)| Some((it.name.as_deref()?, it.init)));
    let concrete: BTreeMap<&str, Handle<Expression>> = named.collect();
    let mut constants = Vec::new();
    for &global in tree.globals.iter().filter(|&&global| tree[global].kind == VariableKind::Const) {
        let name = tree.name_of(global);
        let found = match concrete.get(name) {
            Some(&value) => literal(module, value),
            None => tree[global].value.and_then(|value| concretize(values.value(value)?.scalar().ok()?)),
        };
        if let Some(value) = found.and_then(lower::literal_value) {
            constants.push(Constant { name: name.to_owned(), value });
        }
    }
    constants
}

fn literal(module: &naga::Module, expression: Handle<Expression>) -> Option<Literal> {
    match module.global_expressions[expression] {
        Expression::Literal(literal) => Some(literal),
        Expression::Constant(constant) => literal(module, module.constants[constant].init),
        Expression::ZeroValue(ty) => match module.types[ty].inner {
            naga::TypeInner::Scalar(scalar) => Literal::zero(scalar),
            _ => None,
        },
        _ => None,
    }
}

/// An abstract constant gets the type that `let` would give it, or else the first that holds it.
fn concretize(number: Number) -> Option<Literal> {
    match number {
        Number::Integer(Kind::AbstractInt, value) => {
            let narrow = value.try_into().map(Literal::I32).or(value.try_into().map(Literal::U32));
            Some(narrow.unwrap_or(Literal::I64(value)))
        }
        Number::Float(Kind::AbstractFloat, value) if (value as f32).is_finite() => Some(Literal::F32(value as f32)),
        Number::Float(Kind::AbstractFloat, value) => Some(Literal::F64(value)),
        _ => None,
    }
}
