//! Passes a function's last values through private variables, if it has more than a target allows.
//!
//! ```text
//! before: fn f(a, ..., z) { use(z) }   f(1, ..., 26);
//! after:  fn f(a, ...) { use(z) }   z = 26;   f(1, ...);
//! ```
//!
//! No function is recursive, so each needs one set of them.

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{FunctionId, Global, Inst, Module, Op, Rewrite, StorageClass, ValueId};

pub(crate) struct Config {
    pub max_parameters: usize,
}

pub(crate) fn run(module: &mut Module, config: &Config) -> Result {
    // For each function that changes, the variable that stands for each parameter.
    let mut moved: FxHashMap<FunctionId, Vec<Option<ValueId>>> = FxHashMap::default();
    let mut functions = std::mem::take(&mut module.functions);
    for function in functions.iter_mut().filter(|function| function.params.len() > config.max_parameters) {
        let mut variables = vec![None; function.params.len()];
        let (mut loads, line) = (Vec::new(), function.line());
        for position in (0..function.params.len()).rev() {
            let param = function.params[position];
            if function.params.len() <= config.max_parameters || module.is_reference(param) {
                continue;
            }
            let ty = module.type_of(param);
            let variable = module.add_global(module.name(param).cloned(), Global::new(StorageClass::Private, ty));
            variables[position] = Some(variable);
            function.params.remove(position);
            loads.push(Inst { id: Some(param), ..Inst::operation(Op::Load, ty, &[variable], &[], line) });
        }
        function.blocks[0].insts.splice(0..0, loads);
        moved.insert(function.id, variables);
    }
    module.functions = functions;
    if moved.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let Some(variables) = inst.callee.and_then(|callee| moved.get(&callee)) else { return Ok(Rewrite::Keep) };
        for (&argument, variable) in std::mem::take(&mut inst.args).iter().zip(variables) {
            match *variable {
                Some(variable) => b.store(variable, argument),
                None => inst.args.push(argument),
            }
        }
        Ok(Rewrite::Keep)
    })
}
