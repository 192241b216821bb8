//! Leaves blocks that a later pass can split: all are reachable, none has an `OpPhi`, and a loop's
//! header holds nothing but its merge instruction.
//!
//! ```text
//! before: merge: x = phi(a from left, b from right)
//! after:  left: v = a;   right: v = b;   merge: x = v
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Result, early_joins};
use crate::compiler::ir::{Block, BlockId, Function, Inst, List, Module, Op, StorageClass, ValueId, View};

pub(super) fn run(module: &mut Module) -> Result {
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        drop_unreachable(module, function)?;
        replace_phis(module, function)?;
        empty_loop_headers(module, function);
        separate_equal_arms(module, function);
        if module.statements(function).is_err() {
            early_joins::repair(module, function);
            module.statements(function)?;
        }
    }
    module.functions = functions;
    // A function may have been called from dropped blocks alone.
    module.sort_functions().map_err(|_| module.invalid(Default::default(), "it is recursive"))
}

fn positions(function: &Function) -> FxHashMap<BlockId, usize> {
    function.blocks.iter().enumerate().map(|(position, block)| (block.label, position)).collect()
}

fn drop_unreachable(module: &Module, function: &mut Function) -> Result {
    if function.blocks.len() == 1 {
        return Ok(());
    }
    let positions = positions(function);
    let mut reached = vec![false; function.blocks.len()];
    let (mut stack, mut in_order) = (vec![0], Vec::new());
    while let Some(position) = stack.pop() {
        if std::mem::replace(&mut reached[position], true) {
            continue;
        }
        let block = &function.blocks[position];
        stack.extend(block.terminator().successors().iter().map(|label| positions[label]));
        in_order.push(block);
    }
    if !reached.contains(&false) {
        return Ok(());
    }
    // What an unreachable merge block or continue target must still end in.
    let mut stubs = FxHashMap::default();
    for block in in_order {
        let (Some(header), Some(merge)) = (block.merge(), block.merge_block()) else { continue };
        stubs.entry(merge).or_insert_with(|| Inst::statement(Op::Unreachable, &[], header.line));
        if let View::LoopMerge { continuing, .. } = header.view() {
            stubs.insert(continuing, Inst::branch(block.label, header.line));
        }
    }
    let (mut gone_values, mut gone_blocks) = (FxHashSet::default(), FxHashSet::default());
    for (block, is_reached) in function.blocks.iter_mut().zip(reached) {
        if !is_reached {
            gone_values.extend(block.insts.iter().filter_map(|inst| inst.id));
            gone_blocks.insert(block.label);
            block.insts = Vec::from_iter(stubs.remove(&block.label));
        }
    }
    function.blocks.retain(|block| !block.insts.is_empty());
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if inst.op == Op::Phi {
            (inst.args, inst.blocks) = inst.incoming().filter(|(_, from)| !gone_blocks.contains(from)).unzip();
        }
        if inst.args.iter().any(|arg| gone_values.contains(arg)) {
            return Err(module.invalid(inst.line, "it uses a value from a block that is never reached"));
        }
    }
    Ok(())
}

/// Each predecessor stores to a variable, and the block loads it first, so no store clobbers a value in use.
fn replace_phis(module: &mut Module, function: &mut Function) -> Result {
    let mut stores: FxHashMap<BlockId, Vec<Inst>> = FxHashMap::default();
    for phi in function.blocks.iter_mut().flat_map(|block| &mut block.insts).filter(|inst| matches!(inst.op, Op::Phi)) {
        if module.makes_reference(phi) {
            return Err(super::pointers::chosen_at_run_time(module, phi.line));
        }
        let pointer = module.pointer(StorageClass::Function, phi.ty);
        let variable = module.new_value(pointer);
        module.inherit_name(variable, phi.result());
        module.set_name(phi.result(), None);
        function.variables.push(variable);
        for (value, from) in phi.incoming() {
            stores.entry(from).or_default().push(Inst::statement(Op::Store, &[variable, value], phi.line));
        }
        (phi.op, phi.args, phi.blocks) = (Op::Load, [variable].into(), List::Empty);
    }
    if stores.is_empty() {
        return Ok(());
    }
    let mut defined: FxHashSet<ValueId> = function.params.iter().copied().collect();
    for block in &mut function.blocks {
        defined.extend(block.insts.iter().filter_map(|inst| inst.id));
        let (end, stores) = (block.body().len(), stores.remove(&block.label).unwrap_or_default());
        for store in &stores {
            let [_variable, value] = store.operands();
            if module.is_local(value) && !defined.contains(&value) {
                return Err(module.invalid(store.line, "OpPhi takes a value that its predecessor does not have"));
            }
        }
        block.insts.splice(end..end, stores);
    }
    Ok(())
}

fn empty_loop_headers(module: &mut Module, function: &mut Function) {
    for mut block in std::mem::take(&mut function.blocks) {
        let header = block.label;
        let is_empty = block.insts.len() == 2 && block.terminator().op == Op::Branch;
        let (merge, mut continuing) = match block.merge().map(Inst::view) {
            Some(View::LoopMerge { merge, continuing }) if !is_empty || continuing == header => (merge, continuing),
            _ => {
                function.blocks.push(block);
                continue;
            }
        };
        let line = block.insts.remove(block.insts.len() - 2).line;
        block.label = module.new_block();
        // A loop of one block is its own continue target. Its terminator becomes that.
        let mut new_continuing = None;
        if continuing == header {
            continuing = module.new_block();
            new_continuing = Some(Block { label: continuing, insts: Vec::from_iter(block.insts.pop()) });
            block.insts.push(Inst::branch(continuing, line));
        }
        let insts = vec![Inst::loop_merge(merge, continuing, line), Inst::branch(block.label, line)];
        function.blocks.extend([Block { label: header, insts }, block]);
        function.blocks.extend(new_continuing);
    }
}

/// An `if` whose arms are one block gets a second arm, which is never taken.
fn separate_equal_arms(module: &mut Module, function: &mut Function) {
    let mut added = Vec::new();
    for block in &mut function.blocks {
        if let [.., header, end] = &mut block.insts[..]
            && let (View::SelectionMerge { merge }, View::BranchIf { condition, accept, reject }) =
                (header.view(), end.view())
            && accept == reject
            && accept != merge
        {
            let (always, never) = (module.splat(module.type_of(condition), 1), module.new_block());
            *end = Inst::branch_if(always, accept, never, end.line);
            added.push(Block { label: never, insts: vec![Inst::statement(Op::Unreachable, &[], end.line)] });
        }
    }
    function.blocks.append(&mut added);
}
