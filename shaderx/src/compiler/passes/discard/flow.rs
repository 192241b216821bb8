//! What may run after a discard, and what may be followed by a derivative.
//!
//! Both go through calls, and treat all calls of a function alike.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_discard, needs_neighbours};
use crate::compiler::ir::{Block, BlockId, Function, FunctionId, Inst, Module, Op};

/// The instructions that pass a test, and the calls that lead to one.
pub(super) struct Runs {
    test: fn(&Inst) -> bool,
    functions: FxHashSet<FunctionId>,
}

impl Runs {
    pub fn of(module: &Module, test: fn(&Inst) -> bool) -> Self {
        let mut runs = Self { test, functions: FxHashSet::default() };
        // Each function comes after its callees.
        for function in &module.functions {
            if function.blocks.iter().any(|block| runs.is_in(block)) {
                runs.functions.insert(function.id);
            }
        }
        runs
    }

    pub fn is_at(&self, inst: &Inst) -> bool {
        (self.test)(inst) || inst.callee.is_some_and(|callee| self.functions.contains(&callee))
    }

    pub fn is_in(&self, block: &Block) -> bool {
        block.insts.iter().any(|inst| self.is_at(inst))
    }
}

/// The blocks that a discarded invocation may enter.
pub(super) struct AfterDiscard {
    pub discards: Runs,
    blocks: FxHashSet<BlockId>,
}

impl AfterDiscard {
    pub fn of(module: &Module) -> Self {
        let mut after = Self { discards: Runs::of(module, is_discard), blocks: FxHashSet::default() };
        let mut called = FxHashSet::default();
        for function in module.functions.iter().rev() {
            if called.contains(&function.id) {
                after.blocks.insert(function.blocks[0].label);
            }
            let mut known = usize::MAX;
            while known != after.blocks.len() {
                known = after.blocks.len();
                for block in &function.blocks {
                    if after.contains(block.label) || after.discards.is_in(block) {
                        after.blocks.extend(block.terminator().successors());
                    }
                }
            }
            after.visit(function, |inst, is_after| called.extend(inst.callee.filter(|_| is_after)));
        }
        after
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.contains(&block)
    }

    /// Calls `visit` with each of a function's instructions, and whether a discard may have come before it.
    pub fn visit(&self, function: &Function, mut visit: impl FnMut(&Inst, bool)) {
        for block in &function.blocks {
            let mut is_after = self.contains(block.label);
            for inst in &block.insts {
                visit(inst, is_after);
                is_after |= self.discards.is_at(inst);
            }
        }
    }
}

/// The places from which an invocation may come to a derivative.
pub(super) struct BeforeDerivative {
    blocks: FxHashSet<BlockId>,
    /// The functions that may return to such a place.
    returning: FxHashSet<FunctionId>,
    /// A demote is at such a place.
    pub has_demote: bool,
}

impl BeforeDerivative {
    /// `resumptions` has, for blocks that lead nowhere yet, the blocks that they could be made to lead to.
    pub fn of(module: &Module, resumptions: &FxHashMap<BlockId, Vec<BlockId>>) -> Self {
        let derivatives = Runs::of(module, needs_neighbours);
        let mut before = Self { blocks: FxHashSet::default(), returning: FxHashSet::default(), has_demote: false };
        for function in module.functions.iter().rev() {
            let follows = |before: &Self, block: &Block| {
                let end = block.terminator();
                let could_resume = resumptions.get(&block.label);
                let can_return = matches!(end.op, Op::Return | Op::ReturnValue | Op::Kill) || could_resume.is_some();
                can_return && before.follows_return(function.id)
                    || end
                        .successors()
                        .iter()
                        .chain(could_resume.into_iter().flatten())
                        .any(|&next| before.contains(next))
            };
            let mut known = usize::MAX;
            while known != before.blocks.len() {
                known = before.blocks.len();
                for block in function.blocks.iter().rev() {
                    if !before.contains(block.label) && (follows(&before, block) || derivatives.is_in(block)) {
                        before.blocks.insert(block.label);
                    }
                }
            }
            for block in &function.blocks {
                let mut is_before = follows(&before, block);
                for inst in block.insts.iter().rev() {
                    before.returning.extend(inst.callee.filter(|_| is_before));
                    before.has_demote |= is_before && inst.op == Op::DemoteToHelperInvocation;
                    is_before |= derivatives.is_at(inst);
                }
            }
        }
        before
    }

    /// Whether a derivative may follow the start of a block.
    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.contains(&block)
    }

    pub fn follows_return(&self, function: FunctionId) -> bool {
        self.returning.contains(&function)
    }
}
