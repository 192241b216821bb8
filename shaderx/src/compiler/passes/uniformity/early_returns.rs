//! Lets an invocation that returns before a barrier go on with its effects switched off, so that
//! all reach the barrier.
//!
//! ```text
//! before: if (id >= n) return;   out[id] = 1;   barrier();
//! after:  if (id >= n) has_returned = true;   if (all have returned) return;
//!         if (!has_returned) out[id] = 1;   barrier();
//! ```
//!
//! Such an invocation also takes no part in subgroup operations, and leaves each loop that has no barrier.

use rspirv::spirv::{MemorySemantics, Scope};
use rustc_hash::FxHashMap;

use super::Result;
use super::analysis::{Barriers, Exits, analyze};
use crate::compiler::ir::{
    Block, BlockId, Builder, Function, Global, Inst, Module, Node, Op, Qualifier, Rewrite, StorageClass, ValueId, View,
};
use crate::compiler::passes::barriers;
use crate::layout::Scalar;

pub(super) struct Predication {
    has_returned: ValueId,
    /// How many of the workgroup's invocations have.
    count: ValueId,
}

impl Predication {
    /// Makes all the code safe to run after a return. `None` if that is of no use, or a loop might not end.
    pub fn add(module: &mut Module, found: &Barriers) -> Result<Option<Self>> {
        let mut loop_exits = Exits::default();
        for function in &module.functions {
            if find_loop_exits(function, &module.statements(function)?, found, &mut loop_exits).is_none() {
                return Ok(None);
            }
        }
        if returns_to_defer(module)?.is_empty() {
            return Ok(None);
        }
        let (boolean, uint) = (module.scalar(Scalar::Bool), module.scalar(Scalar::U32));
        let has_returned = module.add_global(Some("has_returned".into()), Global::new(StorageClass::Private, boolean));
        let count = Global { qualifier: Qualifier::Atomic, ..Global::new(StorageClass::Workgroup, uint) };
        let count = module.add_global(Some("returned_count".into()), count);
        module.rewrite(|b, inst| {
            if inst.is_subgroup() || inst.writes() && inst.accessed().is_some_and(|to| !b.is_private_memory(to)) {
                return Ok(b.unless_set(has_returned, inst));
            }
            change_exit(b, inst, &loop_exits, |b, condition, leaves_if| {
                let has_returned = b.load(has_returned);
                let other = negate_if(b, !leaves_if, has_returned);
                b.binary(if leaves_if { Op::LogicalOr } else { Op::LogicalAnd }, condition, other)
            });
            Ok(Rewrite::Keep)
        })?;
        Ok(Some(Self { has_returned, count }))
    }

    /// Makes each early return set the flag instead.
    pub fn defer_returns(&self, module: &mut Module) -> Result {
        let exits = returns_to_defer(module)?;
        module.rewrite(|b, inst| {
            change_exit(b, inst, &exits, |b, condition, leaves_if| {
                let leaves = negate_if(b, !leaves_if, condition);
                let all_have_left = self.have_all_left(b, leaves);
                negate_if(b, !leaves_if, all_have_left)
            });
            Ok(Rewrite::Keep)
        })
    }

    fn have_all_left(&self, b: &mut Builder<'_>, leaves: ValueId) -> ValueId {
        let (uint, had_returned) = (b.scalar(Scalar::U32), b.load(self.has_returned));
        let [scope, relaxed, one] = [Scope::Workgroup as u32, MemorySemantics::empty().bits(), 1].map(|it| b.uint(it));
        let was_active = b.not(had_returned);
        let leaves_now = b.binary(Op::LogicalAnd, leaves, was_active);
        b.when(leaves_now, |b| {
            b.store(self.has_returned, leaves_now);
            b.op(Op::AtomicIAdd, uint, &[self.count, scope, relaxed, one]);
        });
        barriers::wait_for_workgroup(b);
        let count = b.op(Op::AtomicLoad, uint, &[self.count, scope, relaxed]);
        let size = b.entry_point_of(b.function.id).and_then(|it| it.workgroup_size);
        let all = barriers::invocations(b, size.expect("an early return is in a kernel"));
        b.compare(Op::IEqual, count, all)
    }
}

fn negate_if(b: &mut Builder<'_>, negates: bool, value: ValueId) -> ValueId {
    if negates { b.not(value) } else { value }
}

/// If `branch` is one of `exits`, gives it what `change` makes of its condition and of the value that leads out.
fn change_exit(
    b: &mut Builder<'_>,
    branch: &mut Inst,
    exits: &Exits,
    change: impl FnOnce(&mut Builder<'_>, ValueId, bool) -> ValueId,
) {
    let View::BranchIf { condition, accept, reject } = branch.view() else { return };
    let Some(&leaves_if) = exits.get(&[accept, reject]) else { return };
    branch.set_condition(b.before_merge(|b| change(b, condition, leaves_if)));
}

/// The early returns that only some invocations take, and that a barrier follows.
fn returns_to_defer(module: &Module) -> Result<Exits> {
    Ok(analyze(module, &early_returns(module))?.returns_to_defer)
}

/// The branches in kernels of which one way returns and does nothing else.
fn early_returns(module: &Module) -> Exits {
    let mut exits = Exits::default();
    for function in module.functions.iter().filter(|function| module.entry_point_of(function.id).is_some()) {
        let blocks: FxHashMap<BlockId, _> = function.blocks.iter().map(|block| (block.label, block)).collect();
        for block in &function.blocks {
            let View::BranchIf { accept, reject, .. } = block.terminator().view() else { continue };
            if only_returns(module, &blocks, &function.variables, accept) {
                exits.insert([accept, reject], true);
            } else if only_returns(module, &blocks, &function.variables, reject) {
                exits.insert([accept, reject], false);
            }
        }
    }
    exits
}

/// Optimisers make an early return a row of jumps that test a flag, so this follows what is stored in variables.
fn only_returns(module: &Module, blocks: &FxHashMap<BlockId, &Block>, flags: &[ValueId], mut label: BlockId) -> bool {
    let mut known: FxHashMap<ValueId, ValueId> = FxHashMap::default();
    // A loop's header ends the search, so this ends.
    loop {
        let block = blocks[&label];
        if block.merge().is_some_and(|merge| merge.op == Op::LoopMerge) {
            return false;
        }
        for inst in block.body() {
            match inst.view() {
                // An element or component might be reached through another pointer too.
                View::Store { pointer, value } if flags.contains(&pointer) => {
                    known.insert(pointer, *known.get(&value).unwrap_or(&value));
                }
                View::Store { pointer, .. } if module.is_private_memory(pointer) => {}
                View::Load { pointer } if known.contains_key(&pointer) => {
                    known.insert(inst.result(), known[&pointer]);
                }
                _ if inst.has_effect() => return false,
                _ => {}
            }
        }
        label = match block.terminator().view() {
            View::Branch { target } => target,
            View::BranchIf { condition, accept, reject } => match known.get(&condition).and_then(|&it| module.bits(it))
            {
                Some(0) => reject,
                Some(_) => accept,
                None => return false,
            },
            end => return matches!(end, View::Return { value: None }),
        };
    }
}

/// For each loop without a barrier, an exit that every round comes by. `None` if one has none.
fn find_loop_exits(function: &Function, nodes: &[Node], found: &Barriers, exits: &mut Exits) -> Option<()> {
    for node in nodes {
        for inner in node.children() {
            find_loop_exits(function, inner, found, exits)?;
        }
        let Node::Loop { block: header, body, continuing } = node else { continue };
        if found.has_barrier(function, std::slice::from_ref(node)) {
            continue;
        }
        let skips_ahead =
            |node: &Node| Node::escapes(std::slice::from_ref(node), &|jump| matches!(jump, Node::Continue));
        let always_reached = body.iter().position(skips_ahead).map_or(body.len(), |first| first + 1);
        let after = function.blocks[*header].merge_block()?;
        let mut every_round = body[..always_reached].iter().chain(continuing);
        let (targets, leaves_if) = every_round.find_map(|node| as_loop_exit(function, node, after))?;
        exits.insert(targets, leaves_if);
    }
    Some(())
}

/// If `node` is an `if` that can leave the loop which ends at `after`, its entry in [`Exits`].
fn as_loop_exit(function: &Function, node: &Node, after: BlockId) -> Option<([BlockId; 2], bool)> {
    let Node::If { block, accept: first_arm, reject: second_arm } = node else { return None };
    let View::BranchIf { accept, reject, .. } = function.blocks[*block].terminator().view() else { return None };
    let leaves = |target: BlockId, arm: &[Node]| {
        target == after || matches!(arm, [Node::Block(_), Node::BreakLoop | Node::Exit(_)])
    };
    if leaves(accept, first_arm) {
        return Some(([accept, reject], true));
    }
    if leaves(reject, second_arm) { Some(([accept, reject], false)) } else { None }
}
