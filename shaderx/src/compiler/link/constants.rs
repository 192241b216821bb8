//! Decides, for a whole program, which specialization constants can be set at run time.

use std::collections::{BTreeMap, BTreeSet};

use crate::compiler::input::{Facts, Input};
use crate::compiler::ir::{
    Constant, ImageOp, Length, Module, StorageClass, Type, TypeId, ValueId, float_bits, sign_extend, truncate,
};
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
pub(crate) fn settle_constants(inputs: &mut [Input], options: &Options) -> Result<Interface, Diagnostic> {
    let shared = settings_by_id(inputs, options);
    for Input { module, facts } in inputs.iter_mut() {
        // The text of WGSL gets the same defaults, and knows an override by an id only if it states one.
        let own = facts.overrides.iter().filter_map(|it| Some((it.id, it.setting(options)?))).collect();
        apply_settings(module, if facts.verbatim.is_some() { &own } else { &shared })?;
    }
    let mut modules: Vec<&mut Module> = inputs.iter_mut().map(|input| &mut input.module).collect();
    let mut interface = settle_in_modules(&mut modules)?;
    for (index, input) in inputs.iter().enumerate() {
        add_facts(&input.facts, index, options, &mut interface);
    }
    Ok(interface)
}

/// Adds the constants of the module with this index, and what its language says of its overrides.
fn add_facts(facts: &Facts, index: usize, options: &Options, interface: &mut Interface) {
    for constant in &facts.constants {
        if !interface.constants.contains(constant) {
            interface.constants.push(constant.clone());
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

fn settle_in_modules(modules: &mut [&mut Module]) -> Result<Interface, Diagnostic> {
    let (mut fixed, mut sizing) = (BTreeSet::new(), BTreeSet::new());
    for module in modules.iter().filter(|module| !module.spec_constants.is_empty()) {
        let (needed_now, lengths) = needs(module);
        fixed.extend(inputs_of(module, needed_now));
        sizing.extend(inputs_of(module, lengths));
    }
    let mut interface = Interface::default();
    let mut first_declarations = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        // Of several with one id, one that has a name gives the host its name and type.
        let mut constants = module.spec_constants.clone();
        constants.sort_by_key(|&constant| module.name(constant).is_none());
        for constant in constants {
            let Some(&Constant::Override { id, default }) = module.as_constant(constant) else { continue };
            let name = module.name(constant).map_or_else(|| format!("constant{id}"), ToString::to_string);
            let value = Value { scalar: module.shape(constant).0, bits: default };
            if fixed.contains(&id) {
                let constant = model::Constant { name, value };
                interface.constants.extend((!interface.constants.contains(&constant)).then_some(constant));
            } else if let Some(known) = interface.overrides.iter().position(|known| known.id == id) {
                let (first_module, first): (&Module, ValueId) = first_declarations[known];
                let known = &mut interface.overrides[known];
                let without_sign = |scalar: Scalar| if scalar.is_integer() { scalar.to_integer(false) } else { scalar };
                if without_sign(known.scalar) != without_sign(value.scalar) {
                    return Err(module
                        .error(
                            module.declaration_line(constant),
                            format!("constant id {id} is declared with two types"),
                        )
                        .and_at(first_module.location(first_module.declaration_line(first)), "the other declaration"));
                }
                // Each keeps its own default unless the host sets one.
                known.default = known.default.filter(|default| default.bits == value.bits);
                known.modules.extend((!known.modules.contains(&index)).then_some(index));
            } else {
                let msl_macro = sizing.contains(&id).then(|| format!("SHADERX_CONSTANT_{id}"));
                let (scalar, default, wgsl_key) = (value.scalar, Some(value), id.to_string());
                interface.overrides.push(Override {
                    name,
                    id,
                    scalar,
                    default,
                    wgsl_key,
                    msl_macro,
                    modules: vec![index],
                });
                first_declarations.push((&**module, constant));
            }
        }
    }
    interface.overrides.sort_by_key(|constant| constant.id);
    modules.iter_mut().filter(|module| !module.spec_constants.is_empty()).try_for_each(|module| fix(module, &fixed))?;
    Ok(interface)
}

/// A setting that names one constant holds for all that have its id.
fn settings_by_id(inputs: &[Input], options: &Options) -> BTreeMap<u32, f64> {
    let numbered = options.constants.iter().filter_map(|(id, &value)| Some((id.parse().ok()?, value)));
    let named = inputs.iter().flat_map(|Input { module, .. }| {
        module.spec_constants.iter().filter_map(|&constant| {
            Some((override_id(module, constant)?, *options.constants.get(&**module.name(constant)?)?))
        })
    });
    numbered.chain(named).collect()
}

fn apply_settings(module: &mut Module, settings: &BTreeMap<u32, f64>) -> Result<(), Diagnostic> {
    for constant in module.spec_constants.clone() {
        // A default from the settings takes the place of one that is computed.
        if let Some(&Constant::IsSet(given)) = module.as_constant(constant)
            && override_id(module, given).is_some_and(|id| settings.contains_key(&id))
        {
            module.redefine(constant, Constant::Scalar(1));
        }
        let Some(id) = override_id(module, constant) else { continue };
        let Some(&value) = settings.get(&id) else { continue };
        let scalar = module.shape(constant).0;
        let default =
            if scalar.is_float() { float_bits(scalar, value) } else { truncate((value as i128) as u64, scalar) };
        let is_exact = match scalar {
            Scalar::Bool => value == 0.0 || value == 1.0,
            _ if scalar.is_float() => true,
            _ if scalar.is_signed() => sign_extend(default, scalar) as f64 == value,
            _ => default as f64 == value,
        };
        if !is_exact {
            let message = format!("the setting `constants` gives {value} to a constant of type {}", scalar.name());
            return Err(module.error(module.declaration_line(constant), message));
        }
        module.redefine(constant, Constant::Override { id, default });
        module.required_constants.retain(|&required| required != constant);
    }
    Ok(())
}

/// The constants whose values are needed at build time, and those that size workgroup arrays.
fn needs(module: &Module) -> (Vec<ValueId>, Vec<ValueId>) {
    let (mut now, mut lengths) = (Vec::new(), Vec::new());
    let length_of = |ty: Type| if let Type::Array { len: Length::Constant(len), .. } = ty { Some(len) } else { None };
    let mut fix_lengths = |ty: TypeId| {
        module.find_in_type::<()>(ty, &mut |ty| {
            now.extend(length_of(ty));
            None
        });
    };
    for &id in &module.globals {
        let global = module.global(id);
        match length_of(module.ty(global.ty)) {
            // The one place where both targets take a length that is not known yet.
            Some(len) if global.class == StorageClass::Workgroup && module.is_short_arithmetic(len) => {
                lengths.push(len);
                fix_lengths(module.element(global.ty, 0));
            }
            _ => fix_lengths(global.ty),
        }
    }
    module.functions.iter().flat_map(|function| &function.variables).for_each(|&id| fix_lengths(module.type_of(id)));
    let mut operands = Vec::new();
    module.visit(|inst| {
        if matches!(module.ty(inst.ty), Type::Array { .. } | Type::Struct(_)) {
            fix_lengths(inst.ty);
        }
        operands.extend(
            ImageOp::decode(inst).iter().flat_map(|op| [op.const_offset, op.four_offsets, op.component]).flatten(),
        );
    });
    now.append(&mut operands);
    let sizes = module.entry_points.iter().flat_map(|entry| entry.workgroup_size).flatten();
    now.extend(sizes.filter(|&len| override_id(module, len).is_none()));
    (now, lengths)
}

/// The ids of the specialization constants that these constants are made from.
fn inputs_of(module: &Module, mut constants: Vec<ValueId>) -> Vec<u32> {
    let mut seen = BTreeSet::new();
    while let Some(constant) = constants.pop() {
        if let (true, Some(Constant::Derived(inst))) = (seen.insert(constant), module.as_constant(constant)) {
            constants.extend(module.resolved_part(constant).map_or_else(|| inst.args.clone(), |part| vec![part]));
        }
    }
    seen.into_iter().filter_map(|constant| override_id(module, constant)).collect()
}

/// Turns the chosen constants, and all that is made of them alone, into plain ones.
fn fix(module: &mut Module, fixed: &BTreeSet<u32>) -> Result<(), Diagnostic> {
    for constant in module.spec_constants.clone() {
        let plain = match module.as_constant(constant).cloned() {
            Some(Constant::Override { id, default }) if fixed.contains(&id) => Some(Constant::Scalar(default)),
            Some(Constant::IsSet(given)) if !module.is_specializable(given) => Some(Constant::Scalar(0)),
            Some(Constant::Derived(_)) => module.fold(constant),
            _ => None,
        };
        plain.into_iter().for_each(|plain| module.redefine(constant, plain));
    }
    module.spec_constants = module.spec_constants.iter().copied().filter(|&id| module.is_specializable(id)).collect();
    let sizes = module.entry_points.iter().flat_map(|entry| entry.workgroup_size).flatten();
    let lengths = module.type_ids().into_iter().filter_map(|ty| match module.ty(ty) {
        Type::Array { len: Length::Constant(len), .. } => Some(len),
        _ => None,
    });
    if let Some(len) = lengths.chain(sizes).find(|&len| module.default_length(len).is_none()) {
        return Err(
            module.error(module.declaration_line(len), "the setting `constants` makes a length zero or negative")
        );
    }
    module.retype(|module, ty| match module.ty(ty) {
        Type::Array { element, len: Length::Constant(len), stride } => match module.index(len) {
            Some(len) => module.intern(Type::Array { element, len: Length::Fixed(len), stride }),
            None => ty,
        },
        _ => ty,
    });
    Ok(())
}
