//! Makes a discarded fragment serve its neighbours' derivatives, and do nothing else.
//!
//! ```text
//! before: if (a < 0.5) { kill; }                        c = sample(t, uv);  log[i] = c;
//! after:  if (a < 0.5) { is_discarded = true; demote; }  c = sample(t, uv);  if (!is_discarded) { log[i] = c; }
//! ```
//!
//! SPIR-V has two discards. `OpKill` ends the invocation. `OpDemoteToHelperInvocation` lets it go on
//! as a helper invocation, whose results are dropped. The targets define only the second, so their
//! printers follow a kill with a `return`. That leaves three things to do:
//!
//! - A kill that a derivative may follow must go on instead of returning: see [`resume`].
//! - A helper invocation runs on with values that the author ruled out, so its loops must be made
//!   to end: see [`loops`]. That includes the callers of a function that kills.
//! - It must store nothing, and take no part in subgroup operations.

mod counting;
mod flow;
mod loops;
mod resume;
mod spill;

use rustc_hash::FxHashMap;

use self::flow::{AfterDiscard, BeforeDerivative};
use self::loops::Guard;
use super::Result;
use crate::compiler::ir::{
    BlockId, Builder, Global, Inst, Line, Module, Op, Rewrite, StorageClass, Type, TypeId, ValueId,
};
use crate::layout::Scalar;

pub(crate) struct Config {
    /// Some of the target's devices let a helper invocation's stores through.
    pub lets_stores_through: bool,
    /// Some of the target's compilers make a demote a kill. Before a derivative it then only sets
    /// the flag, and takes effect when the entry point returns.
    pub may_kill: bool,
}

/// What must be done at one instruction.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Keep,
    /// A discarded invocation must not run it.
    Skip,
    /// It leaves the entry point, and so is the last chance to discard.
    DiscardFirst,
}

pub(crate) fn run(module: &mut Module, config: &Config) -> Result {
    if module.find(is_discard).is_none() {
        return Ok(());
    }
    let is_promised = module.find(|inst| inst.op == Op::DemoteToHelperInvocation).is_some();
    resume::run(module)?;

    let after_discard = AfterDiscard::of(module);
    let before_derivative = BeforeDerivative::of(module, &FxHashMap::default());
    let is_deferred = config.may_kill && before_derivative.has_demote;
    let loops = loops::guards(module, &after_discard, &before_derivative, is_deferred, is_promised)?;
    let guards_stores = config.lets_stores_through || is_deferred;

    let mut actions = Vec::new();
    for function in &module.functions {
        let is_entry = module.entry_point_of(function.id).is_some();
        after_discard.visit(function, |inst, is_after| {
            actions.push(if !is_after {
                Action::Keep
            } else if inst.is_subgroup() && !needs_neighbours(inst) || guards_stores && is_store(module, inst) {
                Action::Skip
            } else if is_deferred && is_entry && matches!(inst.op, Op::Return | Op::Unreachable) {
                Action::DiscardFirst
            } else {
                Action::Keep
            });
        });
    }
    if !is_deferred && loops.is_empty() && !actions.contains(&Action::Skip) {
        return Ok(());
    }
    add_flag(module, &actions, &loops, is_deferred)
}

/// Whether a derivative may follow a demote.
pub(crate) fn comes_before_derivative(module: &Module) -> bool {
    module.find(is_discard).is_some() && BeforeDerivative::of(module, &FxHashMap::default()).has_demote
}

/// Whether a store may follow a discard.
pub(crate) fn comes_before_store(module: &Module) -> bool {
    let (after_discard, mut found) = (AfterDiscard::of(module), false);
    for function in &module.functions {
        after_discard.visit(function, |inst, is_after| found |= is_after && is_store(module, inst));
    }
    found
}

fn is_discard(inst: &Inst) -> bool {
    matches!(inst.op, Op::Kill | Op::DemoteToHelperInvocation)
}

/// Whether its result depends on the other fragments of the quad.
fn needs_neighbours(inst: &Inst) -> bool {
    inst.takes_derivatives() || matches!(inst.op, Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap)
}

/// Whether it changes memory that outlives the invocation.
fn is_store(module: &Module, inst: &Inst) -> bool {
    use StorageClass::{Function, Output, Private};
    let class = inst.pointer().and_then(|pointer| module.class_of(pointer));
    inst.writes() && !matches!(class, Some(Function | Private | Output))
}

/// `actions` has an entry for each instruction of the module.
fn add_flag(module: &mut Module, actions: &[Action], loops: &FxHashMap<BlockId, Guard>, is_deferred: bool) -> Result {
    let flag = add_private(module, "is_discarded", Scalar::Bool);
    let mut actions = actions.iter();
    module.rewrite(|b, inst| {
        match actions.next() {
            Some(Action::Skip) => return Ok(skip_if(b, flag, inst)),
            Some(Action::DiscardFirst) => {
                let is_discarded = b.load(flag);
                b.when(is_discarded, |b| b.statement(Op::DemoteToHelperInvocation, &[]));
            }
            Some(Action::Keep) | None => {}
        }
        let is_entry = b.entry_point_of(b.function.id).is_some();
        if let Some(guard) = loops.get(&b.current_block()).filter(|_| inst.is_terminator()) {
            guard.emit(b, flag, is_deferred && is_entry);
        }
        // A kill in the entry point is followed by nothing.
        if !is_discard(inst) || inst.op == Op::Kill && is_entry {
            return Ok(Rewrite::Keep);
        }
        let boolean = b.pointee(flag);
        let set = b.splat(boolean, 1);
        b.store(flag, set);
        if !is_deferred {
            b.statement(Op::DemoteToHelperInvocation, &[]);
        }
        if inst.op == Op::Kill {
            emit_return(b);
        }
        Ok(Rewrite::Remove)
    })
}

/// A private variable that starts as zero.
fn add_private(module: &mut Module, name: &str, scalar: Scalar) -> ValueId {
    let ty = module.scalar(scalar);
    let initializer = Some(module.zero(ty));
    module.add_global(Some(name.into()), Global { initializer, ..Global::new(StorageClass::Private, ty) })
}

/// A skipped instruction gives zero, since a branch on an undefined value would be undefined too.
fn skip_if(b: &mut Builder<'_>, flag: ValueId, inst: &Inst) -> Rewrite {
    match b.unless_set(flag, inst) {
        Rewrite::Replace(value) => {
            let (is_set, zero) = (b.load(flag), b.zero(inst.ty));
            Rewrite::Replace(b.select(is_set, zero, value))
        }
        other => other,
    }
}

fn emit_return(b: &mut Builder<'_>) {
    let (result, line) = (b.function.result, b.line);
    let end = any_return(b, result, line);
    b.push(end);
}

/// A return from a function whose result nobody needs.
fn any_return(module: &mut Module, result: TypeId, line: Line) -> Inst {
    if module.ty(result) == Type::Void {
        Inst::statement(Op::Return, &[], line)
    } else {
        Inst::statement(Op::ReturnValue, &[module.zero(result)], line)
    }
}
