//! Computes what is derived from specialization constants where it is used, as ordinary code.
//!
//! ```text
//! before: const int AREA = SIDE * SIDE;   ...   x = AREA;
//! after:  x = SIDE * SIDE;
//! ```

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{Builder, Constant, Module, Rewrite, ValueId};
use crate::compiler::lists::CollectVec;

pub(super) fn run(module: &mut Module) -> Result {
    if module.spec_constants.is_empty() {
        return Ok(());
    }
    let initialized =
        |&id: &ValueId| Some((id, module.global(id).initializer.filter(|&value| module.is_specializable(value))?));
    let late = module.globals.iter().filter_map(initialized).collect_vec();
    for &(variable, _) in &late {
        module.edit_global(variable, |global| global.initializer = None);
    }
    let mut computed = FxHashMap::default();
    let mut block = None;
    module.rewrite(|b, inst| {
        if block != Some(b.current_block()) {
            block = Some(b.current_block());
            computed.clear();
            if b.is_at_start() && b.entry_point_of(b.function.id).is_some() {
                for &(variable, value) in &late {
                    let value = compute(b, value, &mut computed);
                    b.store(variable, value);
                }
            }
        }
        b.before_merge(|b| {
            for arg in &mut inst.args {
                *arg = compute(b, *arg, &mut computed);
            }
        });
        Ok(Rewrite::Keep)
    })
}

/// A constant as an operand, for the passes that come later.
pub(super) fn value_of(b: &mut Builder<'_>, constant: ValueId) -> ValueId {
    compute(b, constant, &mut FxHashMap::default())
}

fn compute(b: &mut Builder<'_>, constant: ValueId, computed: &mut FxHashMap<ValueId, ValueId>) -> ValueId {
    let mut stack = vec![constant];
    while let Some(&next) = stack.last() {
        let (Some(Constant::Derived(inst)), false) = (b.as_constant(next).cloned(), computed.contains_key(&next))
        else {
            stack.pop();
            continue;
        };
        let is_missing =
            |arg: &&ValueId| matches!(b.as_constant(**arg), Some(Constant::Derived(_))) && !computed.contains_key(arg);
        if let Some(&missing) = inst.args.iter().find(is_missing) {
            stack.push(missing);
            continue;
        }
        let args = inst.args.iter().map(|arg| *computed.get(arg).unwrap_or(arg)).collect_vec();
        let value = b.emit(inst.op, inst.ty, &args, &inst.literals);
        b.inherit_name(value, next);
        computed.insert(next, value);
    }
    *computed.get(&constant).unwrap_or(&constant)
}
