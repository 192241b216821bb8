//! Makes a loop end for a discarded invocation.
//!
//! ```text
//! before: loop { if (t > far) { demote; } t += step(t); }
//! after:  loop { if (is_discarded) { return; } if (t > far) { is_discarded = true; demote; } t += step(t); }
//! ```
//!
//! The discard may be the loop's only way out, or may be what kept bad values from it. If a derivative
//! can follow, the invocation is still needed, and leaves only after many rounds. A loop that counts
//! up to a uniform limit ends by itself, and is left alone.
//!
//! After a kill the source promises no derivatives, so few rounds will do. After a demote it does, and only
//! what no device would finish in a frame is cut short.

use rustc_hash::FxHashMap;

use super::counting::{self, Limit};
use super::flow::{AfterDiscard, BeforeDerivative};
use super::{Result, add_private, emit_return, spill};
use crate::compiler::ir::{Block, BlockId, Builder, Function, Inst, Module, Node, Op, Producers, ValueId};
use crate::layout::Scalar;

/// The rounds that a helper invocation gets in a loop that itself discards, and so may well never end.
const ROUNDS_IF_DISCARDING: u32 = 1 << 10;
/// Those that it gets in any other.
const ROUNDS: u32 = 1 << 15;
/// Those that it gets in either, if the source itself says that it goes on.
const ROUNDS_IF_PROMISED: u32 = 1 << 20;

/// What a loop does at the start of each round.
pub(super) struct Guard {
    /// How many rounds a discarded invocation may make, if any.
    rounds: Option<u32>,
    /// The loop's merge block, if the invocation goes there and does not return.
    merge: Option<BlockId>,
}

/// The guard that each loop needs, by its header. `is_deferred` says that discards wait for the entry point's end,
/// and `is_promised` that the source defines the derivatives after them.
pub(super) fn guards(
    module: &mut Module,
    after_discard: &AfterDiscard,
    before_derivative: &BeforeDerivative,
    is_deferred: bool,
    is_promised: bool,
) -> Result<FxHashMap<BlockId, Guard>> {
    let mut guards = FxHashMap::default();
    for position in 0..module.functions.len() {
        let function = &module.functions[position];
        if !function.blocks.iter().any(|block| after_discard.contains(block.label) && is_loop_header(block)) {
            continue;
        }
        let (statements, producers) = (module.statements(function)?, module.producers());
        let mut broken_out_of = Vec::new();
        for (node, header, can_return) in loops(&statements, true) {
            let header = &function.blocks[header];
            if !after_discard.contains(header.label) {
                continue;
            }
            let is_promised = is_promised && before_derivative.contains(header.label);
            let rounds = rounds_allowed(module, &producers, function, node, after_discard, is_promised);
            let Some(rounds) = rounds else { continue };
            // On some drivers a kill does not leave its loop, so a deferred discard stays out of loops where it can.
            let merge =
                header.merge_block().filter(|&merge| !can_return || is_deferred && after_discard.contains(merge));
            if merge.is_some() {
                broken_out_of.push(node);
            }
            let rounds = before_derivative.contains(header.label).then_some(rounds);
            guards.insert(header.label, Guard { rounds, merge });
        }
        for node in broken_out_of {
            let mut function = module.functions[position].clone();
            spill::run(module, &mut function, &node.children());
            module.functions[position] = function;
        }
    }
    Ok(guards)
}

/// `None` for a loop that ends soon enough by itself.
fn rounds_allowed(
    module: &Module,
    producers: &Producers<'_>,
    function: &Function,
    node: &Node,
    after_discard: &AfterDiscard,
    is_promised: bool,
) -> Option<u32> {
    let blocks = spill::blocks_in(function, &node.children());
    let limit = counting::limit(module, producers, function, node, &blocks);
    if is_promised {
        return limit.is_none().then_some(ROUNDS_IF_PROMISED);
    }
    let discards =
        function.blocks.iter().any(|block| blocks.contains(&block.label) && after_discard.discards.is_in(block));
    let rounds = if discards { ROUNDS_IF_DISCARDING } else { ROUNDS };
    match limit {
        Some(Limit::Constant(limit)) if limit <= rounds.into() => None,
        // With a discard inside, a limit such as a ray's greatest number of steps may never be meant to be reached.
        Some(Limit::Uniform) if !discards => None,
        Some(_) | None => Some(rounds),
    }
}

fn is_loop_header(block: &Block) -> bool {
    block.merge().is_some_and(|merge| merge.op == Op::LoopMerge)
}

/// Each loop in `nodes`, with the position of its header and whether a return may stand in it: none may
/// in the continuing part of an outer loop.
fn loops(nodes: &[Node], can_return: bool) -> Vec<(&Node, usize, bool)> {
    let mut found = Vec::new();
    for node in nodes {
        if let Node::Loop { block, body, continuing } = node {
            found.push((node, *block, can_return));
            found.extend(loops(body, can_return));
            found.extend(loops(continuing, false));
        } else {
            for inner in node.children() {
                found.extend(loops(inner, can_return));
            }
        }
    }
    found
}

impl Guard {
    /// Goes between the loop's merge instruction and the branch to its body.
    pub fn emit(&self, b: &mut Builder<'_>, is_discarded: ValueId, discards_first: bool) {
        let [test, leave, stay] = [(); 3].map(|()| b.new_block());
        b.push(Inst::branch(test, b.line));
        b.start_block(test);
        let mut must_leave = b.load(is_discarded);
        if let Some(rounds) = self.rounds {
            let counter = add_private(b, "helper_rounds", Scalar::U32);
            let (one, zero, count) = (b.uint(1), b.uint(0), b.load(counter));
            let step = b.select(must_leave, one, zero);
            let count = b.binary(Op::IAdd, count, step);
            b.store(counter, count);
            must_leave = b.compare_with(Op::UGreaterThan, count, rounds.into());
        }
        if let Some(merge) = self.merge {
            b.push(Inst::branch_if(must_leave, merge, stay, b.line));
        } else {
            b.push(Inst::selection_merge(stay, b.line));
            b.push(Inst::branch_if(must_leave, leave, stay, b.line));
            b.start_block(leave);
            if discards_first {
                b.statement(Op::DemoteToHelperInvocation, &[]);
            }
            emit_return(b);
        }
        b.start_block(stay);
    }
}
