//! What WGSL says beyond the IR: its text, its constants and its overrides.

use std::sync::Arc;

use naga::{AddressSpace, Expression, Handle, Literal};
use rustc_hash::FxHashMap;

use super::evaluate::{Constants, Kind, Number, Shape, Value};
use super::syntax::{Tree, VariableKind};
use super::text::Edit;
use super::validate::Valid;
use super::{Source, features, lower, rewrite};
use crate::compiler::Diagnostic;
use crate::compiler::input::{Edits, Facts, OverrideFacts, Verbatim};
use crate::compiler::lists::CollectVec;
use crate::host::F16;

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
    edits.into_iter().map(|edit| (edit.span.start..edit.span.end, edit.text)).collect_vec()
}

fn overrides(tree: &Tree, module: &naga::Module) -> Vec<OverrideFacts> {
    let globals = tree.globals.iter().filter(|&&global| tree[global].kind == VariableKind::Override);
    let declarations: FxHashMap<&str, _> = globals.map(|&global| (tree.name_of(global), &tree[global])).collect();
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

/// Adds the constants, in the order of their declarations. naga keeps only those that have a concrete type.
pub(super) fn add_constants(tree: &Tree, values: &Constants, module: &naga::Module, facts: &mut Facts) {
    let named = module.constants.iter().filter_map(|(_, it)| Some((it.name.as_deref()?, it.init)));
    let concrete: FxHashMap<&str, Handle<Expression>> = named.collect();
    for &global in tree.globals.iter().filter(|&&global| tree[global].kind == VariableKind::Const) {
        let (name, mut lengths, mut numbers) = (tree.name_of(global), Vec::new(), Vec::new());
        let literals = match concrete.get(name).and_then(|&value| literal(module, value)) {
            // It may be of a type that only wgpu has.
            Some(scalar) => vec![scalar],
            None => {
                let Some(value) = values.declared(global) else { continue };
                if flatten(value, 0, &mut lengths, &mut numbers).is_none() {
                    continue;
                }
                concretize(&numbers)
            }
        };
        let values = literals.into_iter().filter_map(lower::literal_value).collect_vec();
        facts.add_constant(name, values[0].scalar, lengths, values.iter().map(|value| value.bits).collect_vec());
    }
}

/// `None` if it holds a struct.
fn flatten(value: &Value, depth: usize, lengths: &mut Vec<u32>, numbers: &mut Vec<Number>) -> Option<()> {
    match value {
        Value::Scalar(number) => numbers.push(*number),
        Value::Composite(Shape::Vector | Shape::Matrix | Shape::Array, parts) => {
            lengths.extend((lengths.len() == depth).then_some(parts.len() as u32));
            for part in parts.iter() {
                flatten(part, depth + 1, lengths, numbers)?;
            }
        }
        Value::Composite(Shape::Struct(_) | Shape::Modf | Shape::Frexp, _) => return None,
    }
    Some(())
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

/// Abstract numbers get the type that `let` would give them, or else the first that holds them all.
fn concretize(numbers: &[Number]) -> Vec<Literal> {
    let all = |test: fn(f64) -> bool| numbers.iter().all(|number| test(number.to_f64()));
    let fit_i32 = all(|it| it == f64::from(it as i32));
    let (fit_u32, fit_f32) = (all(|it| it == f64::from(it as u32)), all(|it| (it as f32).is_finite()));
    let literal = |number: &Number| match *number {
        Number::Bool(value) => Literal::Bool(value),
        Number::Integer(Kind::U32, value) => Literal::U32(value as u32),
        Number::Integer(_, value) if fit_i32 => Literal::I32(value as i32),
        Number::Integer(_, value) if fit_u32 => Literal::U32(value as u32),
        Number::Integer(_, value) => Literal::I64(value),
        Number::Float(Kind::F16, value) => Literal::F16(half::f16::from_bits(F16::from_f64(value).to_bits())),
        Number::Float(_, value) if fit_f32 => Literal::F32(value as f32),
        Number::Float(_, value) => Literal::F64(value),
    };
    numbers.iter().map(literal).collect_vec()
}
