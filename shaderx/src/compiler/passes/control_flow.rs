//! Leaves blocks that a pass can split: reachable, without `OpPhi`, and with empty loop headers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use crate::compiler::ir::{Block, Function, Id, Inst, Module, NONE, Op, StorageClass};

pub(super) fn run(module: &mut Module) -> Result {
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        drop_unreachable(module, function)?;
        replace_phis(module, function)?;
        empty_loop_headers(module, function);
        part_equal_arms(module, function);
        module.statements(function)?;
    }
    module.functions = functions;
    // A function may have been called from dropped blocks alone.
    module.sort_functions().map_err(|_| module.invalid(Default::default(), "it is recursive"))
}

fn positions(function: &Function) -> FxHashMap<Id, usize> {
    function.blocks.iter().enumerate().map(|(position, block)| (block.label, position)).collect()
}

fn drop_unreachable(module: &Module, function: &mut Function) -> Result {
    let positions = positions(function);
    let mut reached = vec![false; function.blocks.len()];
    let mut stack = vec![0];
    // What an unreachable merge block or continue target must still end in.
    let mut stubs = FxHashMap::default();
    while let Some(position) = stack.pop() {
        if std::mem::replace(&mut reached[position], true) {
            continue;
        }
        let block = &function.blocks[position];
        stack.extend(block.terminator().successors().iter().map(|label| positions[label]));
        if let Some(merge) = block.merge() {
            stubs.entry(merge.args[0]).or_insert_with(|| Inst::statement(Op::Unreachable, &[], merge.line));
            stubs.extend(
                merge.args.get(1).map(|&target| (target, Inst::statement(Op::Branch, &[block.label], merge.line))),
            );
        }
    }
    if !reached.contains(&false) {
        return Ok(());
    }
    let mut gone = FxHashSet::default();
    for (block, _) in function.blocks.iter_mut().zip(reached).filter(|(_, reached)| !reached) {
        gone.extend(block.insts.iter().map(|inst| inst.id).chain([block.label]));
        block.insts = stubs.remove(&block.label).into_iter().collect();
    }
    function.blocks.retain(|block| !block.insts.is_empty());
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if inst.op == Op::Phi {
            inst.args = inst.args.chunks(2).filter(|pair| !gone.contains(&pair[1])).flatten().copied().collect();
        }
        if inst.args.iter().any(|&arg| module.type_of(arg) != NONE && gone.contains(&arg)) {
            return Err(module.invalid(inst.line, "it uses a value from a block that is never reached"));
        }
    }
    Ok(())
}

/// Each predecessor stores to a variable, and the block loads it first, so no store clobbers a value in use.
fn replace_phis(module: &mut Module, function: &mut Function) -> Result {
    let mut stores: FxHashMap<Id, Vec<Inst>> = FxHashMap::default();
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts).filter(|inst| matches!(inst.op, Op::Phi))
    {
        if module.is_reference(inst.id) {
            return Err(super::pointers::chosen_at_run_time(module, inst.line));
        }
        let pointer = module.pointer(StorageClass::Function, inst.ty);
        let variable = module.new_id(pointer);
        module.inherit_name(variable, inst.id);
        module.set_name(inst.id, None);
        function.variables.push(variable);
        for pair in inst.args.chunks(2) {
            stores.entry(pair[1]).or_default().push(Inst::statement(Op::Store, &[variable, pair[0]], inst.line));
        }
        (inst.op, inst.args) = (Op::Load, vec![variable]);
    }
    if stores.is_empty() {
        return Ok(());
    }
    let mut defined: FxHashSet<Id> = function.params.iter().copied().collect();
    for block in &mut function.blocks {
        defined.extend(block.insts.iter().map(|inst| inst.id));
        let (end, stores) = (block.body().len(), stores.remove(&block.label).unwrap_or_default());
        if let Some(early) =
            stores.iter().find(|store| module.is_local(store.args[1]) && !defined.contains(&store.args[1]))
        {
            return Err(module.invalid(early.line, "OpPhi takes a value that its predecessor does not have"));
        }
        block.insts.splice(end..end, stores);
    }
    Ok(())
}

fn empty_loop_headers(module: &mut Module, function: &mut Function) {
    for mut block in std::mem::take(&mut function.blocks) {
        let header = block.label;
        let is_crowded = |merge: &&Inst| {
            merge.op == Op::LoopMerge
                && (block.insts.len() > 2 || block.terminator().op != Op::Branch || merge.args[1] == header)
        };
        let Some(mut merge) = block.merge().filter(is_crowded).cloned() else {
            function.blocks.push(block);
            continue;
        };
        let line = merge.line;
        block.insts.remove(block.insts.len() - 2);
        block.label = module.new_id(NONE);
        // A loop of one block is its own continue target. Its terminator becomes that.
        let continuing = (merge.args[1] == header).then(|| {
            merge.args[1] = module.new_id(NONE);
            let last = block.insts.len() - 1;
            let end = std::mem::replace(&mut block.insts[last], Inst::statement(Op::Branch, &merge.args[1..], line));
            Block { label: merge.args[1], insts: vec![end] }
        });
        function
            .blocks
            .push(Block { label: header, insts: vec![merge, Inst::statement(Op::Branch, &[block.label], line)] });
        function.blocks.extend([block].into_iter().chain(continuing));
    }
}

/// An `if` whose arms are one block gets a second arm, which is never taken.
fn part_equal_arms(module: &mut Module, function: &mut Function) {
    let mut added = Vec::new();
    for block in &mut function.blocks {
        if let [.., merge, end] = &mut block.insts[..]
            && matches!((merge.op, end.op), (Op::SelectionMerge, Op::BranchConditional))
            && end.args[1] == end.args[2]
            && end.args[1] != merge.args[0]
        {
            (end.args[0], end.args[2]) = (module.splat(module.type_of(end.args[0]), 1), module.new_id(NONE));
            added.push(Block { label: end.args[2], insts: vec![Inst::statement(Op::Unreachable, &[], end.line)] });
        }
    }
    function.blocks.append(&mut added);
}
