//! Gives specialization constants the defaults that the setting `constants` has for them.

use rustc_hash::FxHashMap;

use super::override_id;
use crate::compiler::input::Input;
use crate::compiler::ir::{Constant, Module, float_bits, sign_extend, truncate};
use crate::compiler::{Diagnostic, Options};
use crate::layout::Scalar;

pub(super) fn apply(inputs: &mut [Input], options: &Options) -> Result<(), Diagnostic> {
    let shared = by_id(inputs, options);
    for Input { module, facts } in inputs {
        // The text of WGSL gets the same defaults, and knows an override by an id only if it states one.
        let own = facts.overrides.iter().filter_map(|it| Some((it.id, it.setting(options)?))).collect();
        set_defaults(module, if facts.verbatim.is_some() { &own } else { &shared })?;
    }
    Ok(())
}

/// A setting that names one constant holds for all that have its id.
fn by_id(inputs: &[Input], options: &Options) -> FxHashMap<u32, f64> {
    let mut settings = FxHashMap::default();
    for (key, &value) in &options.constants {
        if let Ok(id) = key.parse() {
            settings.insert(id, value);
        }
    }
    for Input { module, .. } in inputs {
        for &constant in &module.spec_constants {
            if let (Some(id), Some(name)) = (override_id(module, constant), module.name(constant))
                && let Some(&value) = options.constants.get(&**name)
            {
                settings.insert(id, value);
            }
        }
    }
    settings
}

fn set_defaults(module: &mut Module, settings: &FxHashMap<u32, f64>) -> Result<(), Diagnostic> {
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
