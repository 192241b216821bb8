//! Passes by value what a function only reads. glslang passes everything through a pointer to a copy.

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{Id, Module, NONE, Op, Rewrite, Type};

pub(super) fn run(module: &mut Module) -> Result {
    if module.functions.len() == 1 {
        return Ok(());
    }
    let by_value = read_only_parameters(module);
    let params: FxHashMap<Id, Vec<Id>> =
        module.functions.iter().map(|function| (function.id, function.params.clone())).collect();
    for &param in params.values().flatten().filter(|&&param| by_value[param as usize]) {
        module.set_type_of(param, module.pointee(param));
    }
    let mut chains: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    let is_value = |id: Id| by_value.get(id as usize) == Some(&true);
    module.rewrite(|b, inst| {
        match inst.op {
            Op::AccessChain if is_value(inst.args[0]) => {
                chains.insert(inst.id, std::mem::take(&mut inst.args));
                return Ok(Rewrite::Remove);
            }
            Op::Load if is_value(inst.args[0]) => return Ok(Rewrite::Replace(inst.args[0])),
            Op::Load if chains.contains_key(&inst.args[0]) => {
                let chain = &chains[&inst.args[0]];
                return Ok(Rewrite::Replace(b.index_value(chain[0], &chain[1..])));
            }
            Op::FunctionCall => {
                let params = &params[&inst.args[0]];
                for (arg, _) in
                    inst.args[1..].iter_mut().zip(params).filter(|(arg, param)| is_value(**param) && !is_value(**arg))
                {
                    *arg = b.load(*arg);
                }
            }
            _ => {}
        }
        Ok(Rewrite::Keep)
    })
}

/// For each id, whether it is a pointer parameter that is only loaded from, and holds no array or ray query.
fn read_only_parameters(module: &Module) -> Vec<bool> {
    let (producers, positions) = (module.producers(), module.function_positions());
    let mut read_only = vec![false; module.bound()];
    // Callees come first, so what they do with an argument is known.
    for function in &module.functions {
        for &param in &function.params {
            let mut stays_in_place = |ty: Type| matches!(ty, Type::Array { .. } | Type::RayQuery).then_some(());
            read_only[param as usize] = module.pointee(param) != NONE
                && module.find_in_type(module.pointee(param), &mut stays_in_place).is_none();
        }
        function.visit(|inst| match inst.op {
            Op::Store => read_only[producers.path(inst.args[0]).0 as usize] = false,
            Op::FunctionCall => {
                for (&arg, &param) in inst.args[1..].iter().zip(&module.functions[positions[&inst.args[0]]].params) {
                    read_only[arg as usize] &= read_only[param as usize];
                }
            }
            _ => {}
        });
    }
    read_only
}
