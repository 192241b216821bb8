//! Removes what cannot affect a result.

use super::{Context, Result};
use crate::compiler::ir::{Id, Module, Op, StorageClass};

/// Removes unused values and local variables, and stores to private memory that nothing reads.
pub(super) fn run(module: &mut Module) -> Result {
    sweep(module);
    Ok(())
}

/// Also removes the globals that the code does not use, but for the stages' inputs and outputs.
pub(super) fn remove_inactive(module: &mut Module, _: &Context<'_>) -> Result {
    let mut live = sweep(module);
    module.entry_points.iter().flat_map(|entry| &entry.interface).for_each(|&id| live[id as usize] = true);
    module.globals.retain(|&id| live[id as usize]);
    Ok(())
}

/// Returns, for each id, whether something that stays uses it.
fn sweep(module: &mut Module) -> Vec<bool> {
    let mut variable_of: Vec<Id> = (0..module.bound() as Id).collect();
    let mut unread = vec![false; module.bound()];
    let private = module.globals.iter().filter(|&&id| module.global(id).class == StorageClass::Private);
    private
        .chain(module.functions.iter().flat_map(|function| &function.variables))
        .for_each(|&id| unread[id as usize] = true);
    module.visit(|inst| match inst.op {
        Op::AccessChain => variable_of[inst.id as usize] = inst.args[0],
        Op::Load | Op::FunctionCall => {
            inst.args.iter().for_each(|&arg| unread[variable_of[arg as usize] as usize] = false)
        }
        _ => {}
    });
    let mut live = vec![false; module.bound()];
    for function in &mut module.functions {
        // Every use follows its definition, so one walk backwards sees them all first.
        for block in function.blocks.iter_mut().rev() {
            let mut any_dead = false;
            for inst in block.insts.iter_mut().rev() {
                let is_lost = matches!(inst.op, Op::Store) && unread[variable_of[inst.args[0] as usize] as usize];
                if is_lost || !(live[inst.id as usize] || inst.has_effect()) {
                    (inst.op, any_dead) = (Op::Nop, true);
                    continue;
                }
                for &arg in &inst.args {
                    live[arg as usize] = true;
                }
            }
            if any_dead {
                block.insts.retain(|inst| !matches!(inst.op, Op::Nop));
            }
        }
        function.variables.retain(|&id| live[id as usize]);
    }
    live
}
