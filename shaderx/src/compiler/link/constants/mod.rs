//! Decides, for a whole program, which specialization constants the host can set, and by which ids.

mod fixing;
mod ids;
mod settings;

use self::fixing::Needs;
use crate::compiler::input::{Facts, Input};
use crate::compiler::ir::{Constant, Module, ValueId};
use crate::compiler::lists::sort_by_key;
use crate::compiler::model::{self, Interface, Override, Value};
use crate::compiler::{Diagnostic, Options};
use crate::layout::Scalar;

pub(super) fn override_id(module: &Module, constant: ValueId) -> Option<u32> {
    match module.as_constant(constant) {
        Some(Constant::Override { id, .. }) => Some(*id),
        _ => None,
    }
}

/// Applies the settings' defaults, and fixes in every module the constants that any needs at build time.
///
/// Returns an interface that has only the constants and overrides.
pub(crate) fn settle_constants(inputs: &mut [Input], options: &Options) -> Result<Interface, Diagnostic> {
    ids::renumber(inputs);
    settings::apply(inputs, options)?;
    let mut needs = Needs::default();
    for input in inputs.iter().filter(|input| !input.module.spec_constants.is_empty()) {
        needs.add(&input.module);
    }
    let mut interface = reflect(inputs, &needs)?;
    for (index, Input { module, facts }) in inputs.iter_mut().enumerate() {
        if !module.spec_constants.is_empty() {
            fixing::fix(module, &needs.fixed)?;
        }
        add_facts(facts, index, options, &mut interface);
    }
    Ok(interface)
}

/// Of several constants with one id, one that has a name speaks for all.
fn named_first(module: &Module) -> Vec<ValueId> {
    let mut constants = module.spec_constants.clone();
    sort_by_key(&mut constants, |&constant| module.name(constant).is_none());
    constants
}

fn reflect(inputs: &[Input], needs: &Needs) -> Result<Interface, Diagnostic> {
    let mut interface = Interface::default();
    let mut first_declarations: Vec<(&Module, ValueId)> = Vec::new();
    for (index, Input { module, .. }) in inputs.iter().enumerate() {
        for constant in named_first(module) {
            let Some(&Constant::Override { id, default }) = module.as_constant(constant) else { continue };
            let name = module.name(constant).map_or_else(|| format!("constant{id}"), ToString::to_string);
            let value = Value { scalar: module.shape(constant).0, bits: default };
            if needs.fixed.contains(&id) {
                add_constant(&mut interface, model::Constant { name, value });
                continue;
            }
            let Some(known) = interface.overrides.iter().position(|known| known.id == id) else {
                interface.overrides.push(Override {
                    name,
                    id,
                    scalar: value.scalar,
                    default: Some(value),
                    wgsl_key: id.to_string(),
                    msl_macro: needs.sizing.contains(&id).then(|| format!("SHADERX_CONSTANT_{id}")),
                    modules: vec![index],
                });
                first_declarations.push((module, constant));
                continue;
            };
            let ((first_module, first), known) = (first_declarations[known], &mut interface.overrides[known]);
            if without_sign(known.scalar) != without_sign(value.scalar) {
                let message = format!("constant id {id} is declared with two types");
                let other = first_module.location(first_module.declaration_line(first));
                return Err(module
                    .error(module.declaration_line(constant), message)
                    .and_at(other, "the other declaration"));
            }
            // Each keeps its own default unless the host sets one.
            known.default = known.default.filter(|default| default.bits == value.bits);
            if !known.modules.contains(&index) {
                known.modules.push(index);
            }
        }
    }
    sort_by_key(&mut interface.overrides, |constant| constant.id);
    Ok(interface)
}

fn without_sign(scalar: Scalar) -> Scalar {
    if scalar.is_integer() { scalar.to_integer(false) } else { scalar }
}

fn add_constant(interface: &mut Interface, constant: model::Constant) {
    if !interface.constants.contains(&constant) {
        interface.constants.push(constant);
    }
}

/// Adds the constants of the module with this index, and what its language says of its overrides.
fn add_facts(facts: &Facts, index: usize, options: &Options, interface: &mut Interface) {
    for constant in &facts.constants {
        add_constant(interface, constant.clone());
    }
    for constant in &facts.array_constants {
        if !interface.array_constants.contains(constant) {
            interface.array_constants.push(constant.clone());
        }
    }
    for reflected in interface.overrides.iter_mut().filter(|it| it.modules.contains(&index)) {
        let Some(own) = facts.overrides.iter().find(|it| it.id == reflected.id) else { continue };
        if !own.has_literal_default && own.setting(options).is_none() {
            reflected.default = None;
        }
        if !own.has_explicit_id {
            reflected.wgsl_key.clone_from(&own.name);
        }
    }
}
