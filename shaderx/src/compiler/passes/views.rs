//! Lets an entry point use several blocks that are declared at one binding, which on a target has one type.
//!
//! ```text
//! layout(binding = 0) buffer A { vec4 wide[]; };         layout(binding = 0) buffer A { uint data[]; };
//! layout(binding = 0) buffer B { float narrow[]; };  ->  // B is unused
//! ```

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use crate::compiler::input::{Facts, Registers};
use crate::compiler::ir::{Length, Module, StorageClass, Type, ValueId};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::reflect;

pub(super) fn run(module: &mut Module, facts: &Facts) -> Result {
    // WGSL forbids it, and the user's own text could not follow.
    if facts.verbatim.is_some() {
        return Ok(());
    }
    for mut views in groups(module, facts) {
        if views.len() < 2 || !are_used_together(module, &views) {
            continue;
        }
        let mut len = Length::Runtime;
        if module.global(views[0]).class == StorageClass::Uniform {
            let mut sizes = FxHashMap::default();
            for &view in &views {
                sizes.insert(view, reflect::block_type(module, facts, view)?.1);
            }
            // The host binds the largest.
            sort_by_key(&mut views, |view| std::cmp::Reverse(sizes[view]));
            len = Length::Fixed(sizes[&views[0]] / 4);
        } else {
            sort_by_key(&mut views, |&view| module.global(view).read_only);
        }
        let name = module.structure(module.innermost(module.global(views[0]).ty)).name.clone();
        let words = module.block_of_words(name, len);
        module.merge_views(&views, words)?;
    }
    Ok(())
}

/// The buffers by what they view. HLSL's `t0` and `u0` are two buffers.
fn groups(module: &Module, facts: &Facts) -> Vec<Vec<ValueId>> {
    let mut groups: BTreeMap<_, Vec<ValueId>> = BTreeMap::new();
    for &variable in &module.globals {
        let global = module.global(variable);
        if global.is_buffer() && global.binding.is_some() && !global.has_implicit_binding && !module.is_empty(global.ty)
        {
            let register_class = global.read_only && facts.registers != Registers::None;
            let is_array = matches!(module.ty(global.ty), Type::Array { .. });
            let count = (module.array_depth(global.ty), module.part_count(global.ty).filter(|_| is_array));
            groups
                .entry((global.set, global.binding, global.class as u32, register_class, count))
                .or_default()
                .push(variable);
        }
    }
    groups.into_values().collect_vec()
}

fn are_used_together(module: &Module, views: &[ValueId]) -> bool {
    module.entry_points.iter().any(|entry| {
        let mut used: FxHashSet<ValueId> = FxHashSet::default();
        for function in module.reachable(entry.function) {
            function.visit(|inst| used.extend(inst.args.iter().filter(|arg| views.contains(arg))));
        }
        used.len() > 1
    })
}
