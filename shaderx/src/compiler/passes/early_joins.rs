//! Makes the arms of every `if` meet at its merge block, and no earlier.
//!
//! ```text
//! before: if c, merge end: { left: goto join }  { right: goto join }   join: ...   end:
//! after:  if c, merge met: { left: goto met }  { right: goto met }   met: if true, merge end: { join: ... }   end:
//! ```
//!
//! If an arm also goes straight to `end`, a flag takes the place of `true`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{Block, BlockId, Function, Inst, Module, Op, StorageClass, View};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

/// The function must have no `OpPhi`. Any other join that does not nest stays, and is refused later.
pub(super) fn repair(module: &mut Module, function: &mut Function) {
    // The last first, so that an earlier one lies within the arms that lead to it.
    for join in joins(function).into_iter().rev() {
        if let Some((header, arms)) = selection_before(function, join) {
            move_merge(module, function, header, &arms, join);
        }
    }
}

/// The blocks that several others go to, and that no construct accounts for.
fn joins(function: &Function) -> Vec<BlockId> {
    let (mut expected, mut sources) = (FxHashSet::default(), FxHashMap::<BlockId, u32>::default());
    for block in &function.blocks {
        let end = block.terminator();
        if let Some(merge) = block.merge() {
            expected.extend(merge.blocks.iter().copied());
            if merge.op == Op::LoopMerge {
                expected.insert(block.label);
            }
        }
        if end.op == Op::Switch {
            expected.extend(end.successors().iter().copied());
        }
        for target in end.successors().chunk_by(BlockId::eq) {
            *sources.entry(target[0]).or_default() += 1;
        }
    }
    let labels = function.blocks.iter().map(|block| block.label);
    labels.filter(|label| sources.get(label) > Some(&1) && !expected.contains(label)).collect_vec()
}

/// The position of the innermost `if` that holds all the ways to `join`, and the blocks of its arms.
fn selection_before(function: &Function, join: BlockId) -> Option<(usize, FxHashSet<BlockId>)> {
    let blocks: FxHashMap<BlockId, &Block> = function.blocks.iter().map(|block| (block.label, block)).collect();
    let sources = function.blocks.iter().filter(|block| block.terminator().successors().contains(&join));
    let sources = sources.map(|block| block.label).collect_vec();
    let first_source = function.blocks.iter().position(|block| block.label == sources[0])?;
    for (position, header) in function.blocks[..=first_source].iter().enumerate().rev() {
        let (Some(View::SelectionMerge { merge }), View::BranchIf { .. }) =
            (header.merge().map(Inst::view), header.terminator().view())
        else {
            continue;
        };
        // A jump out of the `if` goes to a block that an earlier merge instruction names.
        let outside = function.blocks[..position].iter().filter_map(Block::merge).flat_map(|it| &it.blocks);
        let ends: FxHashSet<BlockId> = outside.copied().chain([merge, join]).collect();
        let (mut arms, mut waiting) = (FxHashSet::default(), vec![header.label]);
        while let Some(label) = waiting.pop() {
            if arms.insert(label) {
                waiting.extend(blocks[&label].terminator().successors().iter().filter(|it| !ends.contains(it)));
            }
        }
        if sources.iter().all(|source| arms.contains(source)) {
            return Some((position, arms));
        }
    }
    None
}

fn move_merge(module: &mut Module, function: &mut Function, header: usize, arms: &FxHashSet<BlockId>, join: BlockId) {
    let (met, line) = (module.new_block(), function.blocks[header].terminator().line);
    let Some(end) = function.blocks[header].merge_block() else { return };
    let is_in_arms = |block: &Block| arms.contains(&block.label);
    let can_skip = function.blocks.iter().any(|it| is_in_arms(it) && it.terminator().successors().contains(&end));
    let boolean = module.scalar(Scalar::Bool);
    let [no, yes] = [0, 1].map(|bits| module.splat(boolean, bits));
    let flag = can_skip.then(|| {
        let pointer = module.pointer(StorageClass::Function, boolean);
        module.new_value(pointer)
    });

    let mut added = Vec::new();
    for block in function.blocks.iter_mut().filter(|block| is_in_arms(block)) {
        let Some(terminator) = block.insts.last_mut() else { continue };
        for target in terminator.blocks.iter_mut().filter(|target| **target == join || **target == end) {
            let Some(flag) = flag.filter(|_| *target == join) else {
                *target = met;
                continue;
            };
            *target = module.new_block();
            let insts = vec![Inst::statement(Op::Store, &[flag, yes], line), Inst::branch(met, line)];
            added.push(Block { label: *target, insts });
        }
    }
    let insts = &mut function.blocks[header].insts;
    let merge_position = insts.len() - 2;
    insts[merge_position] = Inst::selection_merge(met, line);
    if let Some(flag) = flag {
        insts.insert(merge_position, Inst::statement(Op::Store, &[flag, no], line));
    }

    let mut insts = vec![Inst::selection_merge(end, line)];
    if let Some(flag) = flag {
        function.variables.push(flag);
        let has_joined = module.new_value(boolean);
        insts.insert(0, Inst { id: Some(has_joined), ..Inst::operation(Op::Load, boolean, &[flag], &[], line) });
        insts.push(Inst::branch_if(has_joined, join, end, line));
    } else {
        // A way round `join` would leave its values undefined at `end`.
        let never = module.new_block();
        insts.push(Inst::branch_if(yes, join, never, line));
        function.blocks.push(Block { label: never, insts: vec![Inst::statement(Op::Unreachable, &[], line)] });
    }
    added.push(Block { label: met, insts });

    // Each block must come after those that dominate it, so the arms go before the join.
    let position = function.blocks.iter().position(|block| block.label == join).unwrap_or(header + 1);
    let (late_arms, rest): (Vec<Block>, Vec<Block>) = function.blocks.drain(position..).partition(is_in_arms);
    function.blocks.extend(late_arms.into_iter().chain(added).chain(rest));
}
