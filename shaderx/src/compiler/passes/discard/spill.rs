//! Keeps every value dominated by its definition when a construct gets a new way out.
//!
//! ```text
//! before: switch (k) { case 0: %x = f(); break; default: kill; }       use(%x)
//! after:  switch (k) { case 0: x = f(); break; default: demote; break; }  use(x)
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{BlockId, Function, Inst, Line, Module, Node, Op, StorageClass, ValueId};

/// The blocks of these statements.
pub(super) fn blocks_in(function: &Function, lists: &[&[Node]]) -> FxHashSet<BlockId> {
    let mut blocks = FxHashSet::default();
    for node in lists.iter().copied().flatten() {
        if let Node::Block(block) = node {
            blocks.insert(function.blocks[*block].label);
        }
        blocks.extend(blocks_in(function, &node.children()));
    }
    blocks
}

/// Passes what is made in these statements, and used outside them, through variables. No block moves.
pub(super) fn run(module: &mut Module, function: &mut Function, inside: &[&[Node]]) {
    let inside = blocks_in(function, inside);
    let mut spiller = Spiller { module, made_inside: FxHashMap::default(), variables: Vec::new() };
    for block in function.blocks.iter().filter(|block| inside.contains(&block.label)) {
        for inst in &block.insts {
            if let Some(value) = inst.id {
                spiller.made_inside.insert(value, inst.clone());
            }
        }
    }

    for block in function.blocks.iter_mut().filter(|block| !inside.contains(&block.label)) {
        let mut insts: Vec<Inst> = Vec::new();
        for mut inst in std::mem::take(&mut block.insts) {
            // A merge instruction must stay beside its terminator.
            let merge = insts.pop_if(|last| last.is_merge());
            for operand in &mut inst.args {
                *operand = spiller.reload(*operand, inst.line, &mut insts);
            }
            insts.extend(merge);
            insts.push(inst);
        }
        block.insts = insts;
    }

    for (value, variable) in spiller.variables {
        function.variables.push(variable);
        for block in &mut function.blocks {
            if let Some(position) = block.insts.iter().position(|inst| inst.id == Some(value)) {
                let store = Inst::statement(Op::Store, &[variable, value], block.insts[position].line);
                block.insts.insert(position + 1, store);
            }
        }
    }
}

struct Spiller<'m> {
    module: &'m mut Module,
    made_inside: FxHashMap<ValueId, Inst>,
    /// Each spilled value, and its variable.
    variables: Vec<(ValueId, ValueId)>,
}

impl Spiller<'_> {
    /// What stands for `value` outside. No variable can hold a pointer or a handle, so those are made again.
    fn reload(&mut self, value: ValueId, line: Line, insts: &mut Vec<Inst>) -> ValueId {
        let Some(mut inst) = self.made_inside.get(&value).cloned() else { return value };
        if self.module.is_reference(value) {
            for operand in &mut inst.args {
                *operand = self.reload(*operand, line, insts);
            }
        } else {
            inst = Inst::operation(Op::Load, inst.ty, &[self.variable(value)], &[], line);
        }
        let reloaded = self.module.new_value(inst.ty);
        insts.push(Inst { id: Some(reloaded), ..inst });
        reloaded
    }

    fn variable(&mut self, value: ValueId) -> ValueId {
        if let Some(&(_, variable)) = self.variables.iter().find(|&&(spilled, _)| spilled == value) {
            return variable;
        }
        let pointer = self.module.pointer(StorageClass::Function, self.module.type_of(value));
        let variable = self.module.new_value(pointer);
        self.variables.push((value, variable));
        variable
    }
}
