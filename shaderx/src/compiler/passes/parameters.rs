//! Passes by value what a function only reads. Some compilers pass everything through a pointer to a copy.
//!
//! ```text
//! before: fn twice(x: ptr) { return *x * 2; }   copy = a;   twice(&copy)
//! after:  fn twice(x) { return x * 2; }   copy = a;   twice(copy)
//! ```

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{FunctionId, Module, Rewrite, Table, Type, ValueId, View};

pub(super) fn run(module: &mut Module) -> Result {
    if module.functions.len() == 1 {
        return Ok(());
    }
    let by_value = read_only_parameters(module);
    let is_value = |id: ValueId| matches!(by_value.get(id), Some(true));
    if !module.functions.iter().any(|function| function.params.iter().any(|&param| is_value(param))) {
        return Ok(());
    }
    let params: FxHashMap<FunctionId, Vec<ValueId>> =
        module.functions.iter().map(|function| (function.id, function.params.clone())).collect();
    for &param in params.values().flatten().filter(|&&param| is_value(param)) {
        module.set_type_of(param, module.pointee(param));
    }
    // The parameter and indices of each access chain that has been removed.
    let mut chains: FxHashMap<ValueId, (ValueId, Vec<ValueId>)> = FxHashMap::default();
    module.rewrite(|b, inst| {
        Ok(match inst.view() {
            View::AccessChain { base, indices } if is_value(base) => {
                chains.insert(inst.result(), (base, indices.to_vec()));
                Rewrite::Remove
            }
            View::Load { pointer } if is_value(pointer) => Rewrite::Replace(pointer),
            View::Load { pointer } => match chains.get(&pointer) {
                Some((param, indices)) => Rewrite::Replace(b.index_value(*param, indices)),
                None => Rewrite::Keep,
            },
            View::Call { callee, .. } => {
                for (argument, &param) in inst.args.iter_mut().zip(&params[&callee]) {
                    if is_value(param) && !is_value(*argument) {
                        *argument = b.load(*argument);
                    }
                }
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        })
    })
}

/// For each id, whether it is a pointer parameter that is only loaded from, and holds no array or ray query.
fn read_only_parameters(module: &Module) -> Table<bool> {
    let (producers, positions) = (module.producers(), module.function_positions());
    let stays_in_place = |ty: Type| matches!(ty, Type::Array { .. } | Type::RayQuery);
    let mut read_only = module.table(false);
    // Callees come first, so what they do with an argument is known.
    for function in &module.functions {
        for &param in &function.params {
            read_only[param] = module.pointee_of(param).is_some_and(|ty| !module.contains_type(ty, stays_in_place));
        }
        function.visit(|inst| match inst.view() {
            View::Store { pointer, .. } => read_only[producers.path(pointer).0] = false,
            View::Call { callee, arguments } => {
                for (&argument, &param) in arguments.iter().zip(&module.functions[positions[&callee]].params) {
                    read_only[argument] &= read_only[param];
                }
            }
            _ => {}
        });
    }
    read_only
}
