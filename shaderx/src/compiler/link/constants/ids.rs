//! Numbers, for the whole program, the overrides that the user did not.
//!
//! ```text
//! a.wgsl  override gain 0; override bias 1;     =>    gain 0, bias 1
//! b.wgsl  override blur 0; override gain 1;           blur 2, gain 0
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::named_first;
use crate::compiler::input::{Facts, Input};
use crate::compiler::ir::Constant;

/// Two overrides without an id are one if their names and types are equal.
pub(super) fn renumber(inputs: &mut [Input]) {
    if inputs.len() == 1 {
        return;
    }
    let mut taken = FxHashSet::default();
    for input in &*inputs {
        for &constant in &input.module.spec_constants {
            if let Some(&Constant::Override { id, .. }) = input.module.as_constant(constant)
                && !is_implicit(&input.facts, id)
            {
                taken.insert(id);
            }
        }
    }

    let mut ids = FxHashMap::default();
    for Input { module, facts } in inputs {
        let mut moves = FxHashMap::default();
        for constant in named_first(module) {
            let Some(&Constant::Override { id, default }) = module.as_constant(constant) else { continue };
            if !is_implicit(facts, id) {
                continue;
            }
            let identity = (module.name(constant).cloned(), module.shape(constant).0.name());
            let id = *moves.entry(id).or_insert_with(|| *ids.entry(identity).or_insert_with(|| claim(&mut taken, id)));
            module.redefine(constant, Constant::Override { id, default });
        }
        for known in &mut facts.overrides {
            known.id = *moves.get(&known.id).unwrap_or(&known.id);
        }
    }
}

fn is_implicit(facts: &Facts, id: u32) -> bool {
    facts.implicit_constant_ids.contains(&id) || facts.overrides.iter().any(|it| it.id == id && !it.has_explicit_id)
}

/// The `wanted` id if it is free, and else the lowest one that is.
fn claim(taken: &mut FxHashSet<u32>, wanted: u32) -> u32 {
    let mut candidates = std::iter::once(wanted).chain(0..);
    candidates.find(|&id| taken.insert(id)).expect("ids do not run out")
}
