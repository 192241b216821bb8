//! Turns a kill that a derivative may follow into a demote, and finds it a place to go on.
//!
//! ```text
//! before: if (a) { kill; } else { c = sample(t, uv); }
//! after:  if (a) { demote; }  c = sample(t, uv);
//! ```
//!
//! A kill has no successor, and optimisers move what followed it into the other arm of its `if`. So
//! that arm is tried first, then the end of the enclosing construct, and then the caller.

use rustc_hash::FxHashMap;

use super::flow::{BeforeDerivative, Runs};
use super::{Result, any_return, is_discard, needs_neighbours, spill};
use crate::compiler::ir::{Block, BlockId, Function, Inst, Module, Node, Op, Type, View};
use crate::compiler::lists::CollectVec;

/// A block that ends in `OpKill` or `OpUnreachable`, with the places where it could go on.
struct DeadEnd<'n> {
    block: usize,
    other_arm: Option<OtherArm>,
    exit: Option<Exit<'n>>,
}

#[derive(Clone, Copy)]
struct OtherArm {
    /// The position of the block that starts the `if`.
    header: usize,
    start: BlockId,
}

/// Where a list of statements leads when it runs to its end.
#[derive(Clone)]
struct Exit<'n> {
    target: BlockId,
    /// The statements that a jump there leaves.
    inside: Vec<&'n [Node]>,
    /// They are the only arm of an `if`, so the way past them already exists.
    is_lone_arm: bool,
}

pub(super) fn run(module: &mut Module) -> Result {
    if module.find(needs_neighbours).is_none() {
        return Ok(());
    }
    let discards = Runs::of(module, is_discard);
    let mut resumptions = FxHashMap::default();
    for function in &module.functions {
        for DeadEnd { block, other_arm, exit } in dead_ends(function, &module.statements(function)?) {
            let places = other_arm.map(|arm| arm.start).into_iter().chain(exit.map(|exit| exit.target));
            resumptions.insert(function.blocks[block].label, places.collect_vec());
        }
    }
    let before_derivative = BeforeDerivative::of(module, &resumptions);

    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        let must_resume = |block: &&Block| match block.terminator().op {
            Op::Kill => before_derivative.contains(block.label),
            // Optimisers put it after a call that always kills.
            Op::Unreachable => discards.is_in(block),
            _ => false,
        };
        let pending = function.blocks.iter().filter(must_resume).map(|block| block.label).collect_vec();
        resume_all(module, function, pending, &before_derivative)?;
    }
    module.functions = functions;
    Ok(())
}

fn resume_all(
    module: &mut Module,
    function: &mut Function,
    mut pending: Vec<BlockId>,
    before: &BeforeDerivative,
) -> Result {
    if pending.is_empty() {
        return Ok(());
    }
    // Most are in an `if` without an `else`. Those change nothing around them, and so are done in one go.
    let statements = module.statements(function)?;
    for DeadEnd { block, exit, .. } in dead_ends(function, &statements) {
        let block = &mut function.blocks[block];
        if let Some(exit) = exit.filter(|exit| exit.is_lone_arm)
            && let Some(index) = pending.iter().position(|&label| label == block.label)
            && before.contains(exit.target)
        {
            pending.remove(index);
            end_with(block, Inst::branch(exit.target, block.terminator().line));
        }
    }

    let mut skips_assignments = false;
    while let Some(label) = pending.pop() {
        // Each step changes the nesting.
        let statements = module.statements(function)?;
        let is_own = |dead_end: &DeadEnd<'_>| function.blocks[dead_end.block].label == label;
        let Some(DeadEnd { block, other_arm, exit }) = dead_ends(function, &statements).into_iter().find(is_own) else {
            continue;
        };
        let Inst { op, line, .. } = *function.blocks[block].terminator();
        if let Some(arm) = other_arm.filter(|arm| before.contains(arm.start)) {
            let merge = module.new_block();
            end_with(&mut function.blocks[block], Inst::branch(merge, line));
            put_after_if(function, arm, merge);
        } else if let Some(exit) = exit.filter(|exit| before.contains(exit.target)) {
            end_with(&mut function.blocks[block], Inst::branch(exit.target, line));
            spill::run(module, function, &exit.inside);
            skips_assignments |= !exit.is_lone_arm;
            pending.extend(revive(function, exit.target));
        } else if op == Op::Unreachable || before.follows_return(function.id) {
            let end = any_return(module, function.result, line);
            end_with(&mut function.blocks[block], end);
        }
    }
    if skips_assignments {
        zero_variables(module, function);
    }
    Ok(())
}

/// Gives a dead end another terminator.
fn end_with(block: &mut Block, terminator: Inst) {
    if let Some(kill) = block.insts.pop().filter(|end| end.op == Op::Kill) {
        block.insts.push(Inst::statement(Op::DemoteToHelperInvocation, &[], kill.line));
    }
    block.insts.push(terminator);
}

/// Ends an `if` at the new block `merge`, and lets its other arm follow that.
fn put_after_if(function: &mut Function, arm: OtherArm, merge: BlockId) {
    let header = &mut function.blocks[arm.header];
    let (old_merge, line) = (header.merge_block(), header.terminator().line);
    for inst in &mut header.insts {
        for target in &mut inst.blocks {
            if inst.op == Op::SelectionMerge || *target == arm.start {
                *target = merge;
            }
        }
    }
    function.blocks.insert(arm.header + 1, Block { label: merge, insts: vec![Inst::branch(arm.start, line)] });
    let mut is_named = false;
    function.visit(|inst| is_named |= inst.blocks.iter().any(|&target| Some(target) == old_merge));
    if !is_named {
        function.blocks.retain(|block| Some(block.label) != old_merge);
    }
}

/// A merge block that nothing reached is a dead end in its turn. It moves behind the blocks that now lead to it.
fn revive(function: &mut Function, merge: BlockId) -> Option<BlockId> {
    let is_stub = |block: &Block| block.label == merge && block.insts[0].op == Op::Unreachable;
    let stub = function.blocks.remove(function.blocks.iter().position(is_stub)?);
    function.blocks.push(stub);
    Some(merge)
}

/// An invocation that goes on past the arms that set a variable must not find an index that is far out of range.
fn zero_variables(module: &mut Module, function: &mut Function) {
    let line = function.line();
    for &variable in &function.variables {
        let ty = module.pointee(variable);
        if matches!(module.ty(ty), Type::Numeric(..)) {
            function.blocks[0].insts.insert(0, Inst::statement(Op::Store, &[variable, module.zero(ty)], line));
        }
    }
}

fn dead_ends<'n>(function: &Function, statements: &'n [Node]) -> Vec<DeadEnd<'n>> {
    let mut found = Vec::new();
    find_dead_ends(function, statements, None, None, &mut found);
    found
}

fn find_dead_ends<'n>(
    function: &Function,
    nodes: &'n [Node],
    other_arm: Option<OtherArm>,
    exit: Option<&Exit<'n>>,
    found: &mut Vec<DeadEnd<'n>>,
) {
    for node in nodes {
        let is_lone_arm = matches!(node, Node::If { accept, reject, .. } if accept.is_empty() || reject.is_empty());
        let exit_of = |header: usize| {
            Some(Exit { target: function.blocks[header].merge_block()?, inside: node.children(), is_lone_arm })
        };
        match node {
            Node::Exit(block) if matches!(function.blocks[*block].terminator().op, Op::Kill | Op::Unreachable) => {
                found.push(DeadEnd { block: *block, other_arm, exit: exit.cloned() });
            }
            Node::If { block, accept, reject } => {
                let own_exit = exit_of(*block);
                let &[accept_start, reject_start] = function.blocks[*block].terminator().successors() else { continue };
                for (arm, other, start) in [(accept, reject, reject_start), (reject, accept, accept_start)] {
                    let other_arm = OtherArm { header: *block, start };
                    let can_move = own_exit.is_some() && can_follow_its_if(function, other);
                    find_dead_ends(function, arm, can_move.then_some(other_arm), own_exit.as_ref().or(exit), found);
                }
            }
            Node::Switch { block, .. } => {
                for case in node.children() {
                    find_dead_ends(function, case, None, exit_of(*block).as_ref(), found);
                }
            }
            Node::Loop { block, body, .. } => {
                let continues = Node::escapes(body, &|jump| matches!(jump, Node::Continue));
                let exit = match function.blocks[*block].merge().map(Inst::view) {
                    Some(View::LoopMerge { continuing, .. }) if continues => {
                        Some(Exit { target: continuing, inside: vec![body], is_lone_arm: false })
                    }
                    _ => exit_of(*block),
                };
                find_dead_ends(function, body, None, exit.as_ref(), found);
            }
            Node::Block(_) | Node::Exit(_) | Node::BreakSwitch | Node::BreakLoop | Node::Continue => {}
            Node::DeclareFlag(_) | Node::SetFlag(_) | Node::IfFlag { .. } => {}
        }
    }
}

/// An empty arm need not move, and one that branches to the `if`'s merge block under a condition cannot.
fn can_follow_its_if(function: &Function, arm: &[Node]) -> bool {
    match arm.last() {
        None => false,
        Some(Node::If { block, .. }) => function.blocks[*block].merge().is_some(),
        Some(_) => true,
    }
}
