//! Mends two kinds of control flow that the compiler writes and SPIR-V does not allow.
//!
//! ```text
//! case 0: goto a; case 1: goto a; a: ...      ->    case 0: case 1: ...
//! switch (0) { switch (0) { break outer; } }  ->    loop { switch (0) { break loop; } break; }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{Block, BlockId, Function, Inst, Module, Op, View};

pub(super) fn apply(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        if function.blocks.iter().any(|block| block.terminator().op == Op::Switch) {
            skip_empty_cases(function);
            while let Some(header) = region_left_from_a_switch(function) {
                make_loop(module, function, header);
            }
        }
    }
    module.functions = functions;
}

/// Where a case can also be fallen into, the compiler gives its label an empty block that goes on to the code.
fn skip_empty_cases(function: &mut Function) {
    let (mut entries, mut structural) = (FxHashMap::<BlockId, usize>::default(), FxHashSet::default());
    for block in &function.blocks {
        for &next in block.terminator().successors() {
            *entries.entry(next).or_default() += 1;
        }
        if let Some(merge) = block.merge() {
            structural.extend(merge.blocks.iter().copied().chain((merge.op == Op::LoopMerge).then_some(block.label)));
        }
    }
    let mut skipped: FxHashMap<BlockId, BlockId> = FxHashMap::default();
    for block in &function.blocks {
        if let ([only], 1) = (&block.insts[..], entries.get(&block.label).copied().unwrap_or(0))
            && let View::Branch { target } = only.view()
            && entries[&target] > 1
            && !structural.contains(&target)
            && !structural.contains(&block.label)
        {
            skipped.insert(block.label, target);
        }
    }
    let mut headers: FxHashMap<BlockId, BlockId> = FxHashMap::default();
    for block in &mut function.blocks {
        let Some(switch) = block.insts.last_mut().filter(|end| end.op == Op::Switch) else { continue };
        for case in &mut switch.blocks {
            if let Some(&target) = skipped.get(case) {
                headers.insert(*case, block.label);
                *case = target;
            }
        }
    }
    function.blocks.retain(|block| !headers.contains_key(&block.label));
    for phi in function.blocks.iter_mut().flat_map(|block| &mut block.insts).filter(|inst| inst.op == Op::Phi) {
        // What came through the empty blocks all comes from the header now, with one value.
        let mut seen = FxHashSet::default();
        let incoming = phi.incoming().map(|(value, from)| (value, headers.get(&from).copied().unwrap_or(from)));
        (phi.args, phi.blocks) = incoming.filter(|&(_, from)| seen.insert(from)).unzip();
    }
}

/// The position of a switch without cases, which stands for a loop that runs once, if a switch inside it leaves it.
fn region_left_from_a_switch(function: &Function) -> Option<usize> {
    // The switches that are open at a block. The compiler writes blocks in the order of the source.
    let mut open: Vec<(usize, BlockId)> = Vec::new();
    for (position, block) in function.blocks.iter().enumerate() {
        if let Some(ended) = open.iter().position(|&(_, merge)| merge == block.label) {
            open.truncate(ended);
        }
        for &(header, merge) in open.iter().rev().skip(1) {
            let has_no_cases = function.blocks[header].terminator().successors().len() == 1;
            if has_no_cases && block.terminator().successors().contains(&merge) {
                return Some(header);
            }
        }
        if block.terminator().op == Op::Switch {
            open.extend(block.merge_block().map(|merge| (position, merge)));
        }
    }
    None
}

fn make_loop(module: &mut Module, function: &mut Function, position: usize) {
    let (header, entry, continuing) = (module.new_block(), module.new_block(), module.new_block());
    let old = &mut function.blocks[position];
    let (Some(merge), body, line) = (old.merge_block(), old.terminator().successors()[0], old.terminator().line) else {
        return;
    };
    let before = old.label;
    old.insts.truncate(old.insts.len() - 2);
    old.insts.push(Inst::branch(header, line));
    for phi in function.blocks.iter_mut().flat_map(|block| &mut block.insts).filter(|inst| inst.op == Op::Phi) {
        for from in phi.blocks.iter_mut().filter(|from| **from == before) {
            *from = entry;
        }
    }
    let added = [
        Block { label: header, insts: vec![Inst::loop_merge(merge, continuing, line), Inst::branch(entry, line)] },
        Block { label: entry, insts: vec![Inst::branch(body, line)] },
        Block { label: continuing, insts: vec![Inst::branch(header, line)] },
    ];
    function.blocks.splice(position + 1..position + 1, added);
}
