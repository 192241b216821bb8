//! The variables that an entry point statically accesses.
//!
//! WGSL counts every mention of a variable in the entry point or in a function that it calls,
//! even in code that never runs or whose result is dropped.

use naga::{Expression, Handle, Statement};
use rustc_hash::FxHashSet;

use super::statements::visit;
use crate::compiler::lists::sort_unique;

pub(super) fn of(module: &naga::Module, entry: &naga::Function) -> Vec<Handle<naga::GlobalVariable>> {
    let mut variables = Vec::new();
    let mut called = FxHashSet::default();
    let mut waiting = vec![entry];
    while let Some(function) = waiting.pop() {
        for (_, expression) in function.expressions.iter() {
            if let Expression::GlobalVariable(variable) = *expression {
                variables.push(variable);
            }
        }
        visit(&function.body, &mut |statement, _| {
            if let Statement::Call { function: callee, .. } = *statement
                && called.insert(callee)
            {
                waiting.push(&module.functions[callee]);
            }
        });
    }
    sort_unique(&mut variables);
    variables
}
