//! Proves that all invocations reach each barrier, for a target that demands it, or refuses control
//! flow that truly diverges.
//!
//! ```text
//! before: while (shared_count > 0) { barrier(); ... }
//! after:  while (as_uniform(shared_count > 0)) { barrier(); ... }
//! ```
//!
//! Such a target distrusts every value from writable memory. A condition that is the same for all
//! invocations goes through a load that the target knows to be uniform, which changes no value.

mod analysis;
mod early_returns;

use self::analysis::{Exits, analyze};
use self::early_returns::Predication;
use super::{Context, Result};
use crate::compiler::ir::{
    Builder, BuiltIn, FunctionId, Global, Io, Module, Op, Qualifier, Rewrite, StorageClass, ValueId,
};
use crate::layout::Scalar;

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if module.find(|inst| matches!(inst.op, Op::ControlBarrier)).is_none() {
        return Ok(());
    }
    let mut found = analyze(module, &Exits::default())?;
    if found.divergent_barrier.is_some()
        && let Some(predication) = Predication::add(module, &found)?
    {
        predication.defer_returns(module)?;
        found = analyze(module, &Exits::default())?;
    }
    let to_prove = found.to_prove;
    if let Some(line) = found.divergent_barrier {
        let help = "let every invocation reach it: put only the work under the condition, and the barrier after it";
        return context.refuse(module, line, "a barrier in control flow that can differ between invocations", help);
    }
    if to_prove.is_empty() {
        return Ok(());
    }
    let prover = add_prover(module);
    module.rewrite(|b, inst| {
        if let Some(condition) = inst.condition()
            && to_prove.contains(&b.current_block())
        {
            inst.set_condition(b.before_merge(|b| prove(b, prover, condition)));
        }
        Ok(Rewrite::Keep)
    })
}

fn add_prover(module: &mut Module) -> FunctionId {
    let uint = module.scalar(Scalar::U32);
    let io = Io { built_in: Some(BuiltIn::LocalInvocationIndex), ..Io::default() };
    let known = module.globals.iter().copied().find(|&id| module.global(id).io == io);
    let index = known.unwrap_or_else(|| {
        module.add_global(Some("local_index".into()), Global { io, ..Global::new(StorageClass::Input, uint) })
    });
    for kernel in module
        .entry_points
        .iter_mut()
        .filter(|entry| entry.workgroup_size.is_some() && !entry.interface.contains(&index))
    {
        kernel.interface.push(index);
    }
    let shared = Global { qualifier: Qualifier::Broadcast, ..Global::new(StorageClass::Workgroup, uint) };
    let shared = module.add_global(Some("shared_condition".into()), shared);
    module.add_function("as_uniform", &[("value", uint)], uint, |b, params| {
        let index = b.load(index);
        let is_first = b.compare_with(Op::IEqual, index, 0);
        b.when(is_first, |b| b.store(shared, params[0]));
        b.load(shared)
    })
}

fn prove(b: &mut Builder<'_>, prover: FunctionId, value: ValueId) -> ValueId {
    let (scalar, uint) = (b.shape(value).0, b.scalar(Scalar::U32));
    let (one, zero) = (b.uint(1), b.uint(0));
    let word = if scalar == Scalar::Bool { b.select(value, one, zero) } else { b.bitcast(value, Scalar::U32) };
    let proven = b.call(prover, uint, &[word]);
    if scalar == Scalar::Bool { b.compare(Op::INotEqual, proven, zero) } else { b.bitcast(proven, scalar) }
}
