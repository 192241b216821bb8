//! Makes WGSL's analysis accept the control flow around barriers, or refuses what truly diverges.
//!
//! WGSL wants proof that all invocations reach a barrier, and distrusts every value from writable
//! memory. A condition that is the same for all but unproven is passed through
//! `workgroupUniformLoad`, which changes no value.

mod analysis;
mod early_exits;

use self::analysis::analyze;
use self::early_exits::Idlers;
use super::{Context, Result};
use crate::compiler::ir::{Builder, BuiltIn, Global, Id, Io, Module, Op, Qualifier, Rewrite, StorageClass};
use crate::layout::Scalar;

/// Each early exit is found only once those before it are dealt with.
const MAX_EARLY_EXITS: usize = 32;

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if !context.is_wgsl() || module.find(|inst| matches!(inst.op, Op::ControlBarrier)).is_none() {
        return Ok(());
    }
    let mut findings = analyze(module)?;
    if findings.divergent_barrier.is_some()
        && let Some(idlers) = Idlers::allow(module, &findings)?
    {
        findings = analyze(module)?;
        for _ in 0..MAX_EARLY_EXITS {
            if findings.divergent_barrier.is_none() || !idlers.hold_back(module, &findings)? {
                break;
            }
            findings = analyze(module)?;
        }
    }
    let to_prove = findings.to_prove;
    if let Some(line) = findings.divergent_barrier {
        let help = "let every invocation reach it: put only the work under the condition, and the barrier after it";
        return context.refuse(module, line, "a barrier in control flow that can differ between invocations", help);
    }
    if to_prove.is_empty() {
        return Ok(());
    }
    let prover = add_prover(module);
    module.rewrite(|b, inst| {
        if matches!(inst.op, Op::BranchConditional | Op::Switch)
            && b.function.blocks.last().is_some_and(|block| to_prove.contains(&block.label))
        {
            inst.args[0] = b.before_merge(|b| prove(b, prover, inst.args[0]));
        }
        Ok(Rewrite::Keep)
    })
}

fn add_prover(module: &mut Module) -> Id {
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

fn prove(b: &mut Builder<'_>, prover: Id, value: Id) -> Id {
    let (scalar, uint) = (b.shape(value).0, b.scalar(Scalar::U32));
    let (one, zero) = (b.uint(1), b.uint(0));
    let word = if scalar == Scalar::Bool { b.select(value, one, zero) } else { b.bitcast(value, Scalar::U32) };
    let proven = b.op(Op::FunctionCall, uint, &[prover, word]);
    if scalar == Scalar::Bool { b.compare(Op::INotEqual, proven, zero) } else { b.bitcast(proven, scalar) }
}
