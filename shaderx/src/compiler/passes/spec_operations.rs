//! Computes what is derived from specialization constants where it is used, as ordinary code.

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{Builder, Constant, Id, Module, Rewrite};

pub(super) fn run(module: &mut Module) -> Result {
    if module.spec_constants.is_empty() {
        return Ok(());
    }
    let initialized =
        |&id: &Id| Some((id, module.global(id).initializer.filter(|&value| module.is_specializable(value))?));
    let late: Vec<(Id, Id)> = module.globals.iter().filter_map(initialized).collect();
    late.iter().for_each(|&(variable, _)| module.edit_global(variable, |global| global.initializer = None));
    let mut computed = FxHashMap::default();
    let mut block = 0;
    module.rewrite(|b, inst| {
        let current = b.function.blocks[b.function.blocks.len() - 1].label;
        if std::mem::replace(&mut block, current) != current {
            computed.clear();
            if b.is_at_start() && b.entry_points.iter().any(|entry| entry.function == b.function.id) {
                for &(variable, value) in &late {
                    let value = compute(b, value, &mut computed);
                    b.store(variable, value);
                }
            }
        }
        b.before_merge(|b| inst.args.iter_mut().for_each(|arg| *arg = compute(b, *arg, &mut computed)));
        Ok(Rewrite::Keep)
    })
}

/// A constant as an operand, for the passes that come later.
pub(super) fn value_of(b: &mut Builder<'_>, constant: Id) -> Id {
    compute(b, constant, &mut FxHashMap::default())
}

fn compute(b: &mut Builder<'_>, constant: Id, computed: &mut FxHashMap<Id, Id>) -> Id {
    let mut stack = vec![constant];
    while let Some(&next) = stack.last() {
        let (Some(Constant::Derived(inst)), false) = (b.as_constant(next).cloned(), computed.contains_key(&next))
        else {
            stack.pop();
            continue;
        };
        let is_missing =
            |arg: &&Id| matches!(b.as_constant(**arg), Some(Constant::Derived(_))) && !computed.contains_key(arg);
        if let Some(&missing) = inst.args.iter().find(is_missing) {
            stack.push(missing);
            continue;
        }
        let args = inst.args.iter().map(|arg| *computed.get(arg).unwrap_or(arg)).collect();
        let value = b.emit(inst.op, inst.ty, args, inst.literals.clone());
        b.inherit_name(value, next);
        computed.insert(next, value);
    }
    *computed.get(&constant).unwrap_or(&constant)
}
