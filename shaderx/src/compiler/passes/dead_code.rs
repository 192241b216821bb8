//! Removes what cannot affect a result.
//!
//! ```text
//! before: a = load(x);   unread = a * 2;   out = 1;
//! after:  out = 1;
//! ```

use super::Result;
use crate::compiler::ir::{Module, Op, StorageClass, Table, View};

/// Removes unused values and local variables, and stores to private memory that nothing reads.
pub(super) fn run(module: &mut Module) -> Result {
    sweep(module);
    Ok(())
}

/// Also removes the globals that the code does not use, but for the stages' inputs and outputs.
pub(crate) fn remove_inactive(module: &mut Module) -> Result {
    let mut live = sweep(module);
    for &variable in module.entry_points.iter().flat_map(|entry| &entry.interface) {
        live[variable] = true;
    }
    module.globals.retain(|&id| live[id]);
    Ok(())
}

/// Returns, for each id, whether something that stays uses it.
fn sweep(module: &mut Module) -> Table<bool> {
    let unread = unread_pointers(module);
    let mut live = module.table(false);
    for function in &mut module.functions {
        // Every use follows its definition, so one walk backwards sees them all first.
        for block in function.blocks.iter_mut().rev() {
            let mut any_dead = false;
            for inst in block.insts.iter_mut().rev() {
                let is_needed = match inst.id {
                    Some(result) => live[result] || inst.has_effect(),
                    None => !matches!(inst.view(), View::Store { pointer, .. } if unread[pointer]),
                };
                if !is_needed {
                    (inst.op, any_dead) = (Op::Nop, true);
                    continue;
                }
                for &arg in &inst.args {
                    live[arg] = true;
                }
            }
            if any_dead {
                block.insts.retain(|inst| !matches!(inst.op, Op::Nop));
            }
        }
        function.variables.retain(|&id| live[id]);
    }
    live
}

/// For each pointer, whether it leads into a private or local variable that nothing reads.
fn unread_pointers(module: &Module) -> Table<bool> {
    let mut unread = module.table(false);
    for &global in &module.globals {
        unread[global] = module.global(global).class == StorageClass::Private;
    }
    for &variable in module.functions.iter().flat_map(|function| &function.variables) {
        unread[variable] = true;
    }
    let (mut bases, mut chains) = (module.table(None), Vec::new());
    module.visit(|inst| match inst.op {
        Op::AccessChain => {
            let [base] = inst.operands();
            bases[inst.result()] = Some(base);
            chains.push((inst.result(), base));
        }
        Op::Load | Op::FunctionCall => {
            for &read in &inst.args {
                unread[bases[read].unwrap_or(read)] = false;
            }
        }
        _ => {}
    });
    for (chain, base) in chains {
        unread[chain] = unread[base];
    }
    unread
}
