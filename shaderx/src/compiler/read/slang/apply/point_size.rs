//! Shows a constant point size that reaches its output through the result's struct. WGSL takes only the size 1.
//!
//! ```text
//! o.size = 1; PointSize = o.size;    ->    o.size = 1; PointSize = 1;
//! ```

use crate::compiler::Diagnostic;
use crate::compiler::ir::{Block, Builder, BuiltIn, Module, Rewrite, ValueId, View};
use crate::compiler::lists::CollectVec;

pub(super) fn apply(module: &mut Module) -> Result<(), Diagnostic> {
    let is_point_size =
        |module: &Module, id| module.as_global(id).is_some_and(|own| own.io.built_in == Some(BuiltIn::PointSize));
    if !module.globals.iter().any(|&variable| is_point_size(module, variable)) {
        return Ok(());
    }
    // There all other blocks come before the one that writes the outputs.
    let returns = |block: &Block| matches!(block.terminator().view(), View::Return { .. });
    let simple = module.functions.iter().filter(|own| !own.blocks.iter().rev().skip(1).any(returns));
    let simple = simple.map(|function| function.id).collect_vec();
    module.rewrite(|b, inst| {
        if let View::Store { pointer, value } = inst.view()
            && is_point_size(b, pointer)
            && simple.contains(&b.function.id)
            && let Some(constant) = stored_constant(b, value)
        {
            inst.substitute(value, constant);
        }
        Ok(Rewrite::Keep)
    })
}

/// The constant in a member of a local struct, if that is what was stored there last.
fn stored_constant(b: &Builder<'_>, value: ValueId) -> Option<ValueId> {
    let View::Extract { composite, path: &[member] } = b.producer(value)?.view() else { return None };
    let View::Load { pointer: local } = b.producer(composite)?.view() else { return None };
    let mut stored = None;
    for (place, block) in b.function.blocks.iter().enumerate() {
        for inst in &block.insts {
            let may_be_member = |pointer: ValueId| {
                let (variable, indices) = b.path(pointer);
                b.root(variable) == local
                    && (variable != local || indices.first().is_none_or(|&index| b.index(index) == Some(member)))
            };
            match inst.view() {
                View::Store { pointer, value } if may_be_member(pointer) => {
                    // Every way to the load goes through the first block, and through the last.
                    let is_certain = place == 0 || place + 1 == b.function.blocks.len();
                    stored = Some(value)
                        .filter(|&value| is_certain && b.bits(value).is_some() && b.path(pointer).0 == local);
                }
                View::Call { arguments, .. } if arguments.iter().copied().any(may_be_member) => stored = None,
                _ if inst.id == Some(composite) && place + 1 == b.function.blocks.len() => {
                    return stored.filter(|_| b.function.variables.contains(&local));
                }
                _ => {}
            }
        }
    }
    None
}
