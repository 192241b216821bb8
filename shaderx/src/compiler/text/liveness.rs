//! Finds where each value and variable of a function can be declared.

use super::{Dialect, Printer};
use crate::compiler::ir::{Function, Inst, Module, Node, Type, ValueId, View};

#[derive(Clone, Copy, Default)]
pub(crate) struct Liveness {
    pub uses: u32,
    /// The block that defines it and the last block of that scope, counted in the order of the text.
    scope: Option<(u32, u32)>,
    pub leaves_block: bool,
    /// It is used outside the scope that defines it, so it is declared at the function's start.
    pub is_hoisted: bool,
}

/// Whether a loop's continuing part can simply follow its body, since nothing skips ahead to it.
pub(crate) fn is_straight(body: &[Node]) -> bool {
    !Node::escapes(body, &|jump| matches!(jump, Node::Continue)) && Node::complete(body)
}

/// Lists the blocks in order, each with the position of the last one in its scope.
fn order(lists: &[&[Node]], blocks: &mut Vec<(usize, u32)>) {
    let mut own = Vec::new();
    for node in lists.iter().copied().flatten() {
        match node {
            Node::Block(block) => {
                own.push(blocks.len());
                blocks.push((*block, 0));
            }
            Node::Loop { body, continuing, .. } if is_straight(body) => order(&[body, continuing], blocks),
            _ => {
                for inner in node.children() {
                    order(&[inner], blocks);
                }
            }
        }
    }
    let end = blocks.len().saturating_sub(1) as u32;
    for position in own {
        blocks[position].1 = end;
    }
}

/// Whether an instruction names one value several times, and its text just once.
pub(crate) fn repeats_one_operand(module: &Module, inst: &Inst) -> bool {
    match inst.view() {
        View::Shuffle { first, second, .. } => first == second,
        View::Construct { parts: &[first, ref rest @ ..] } => {
            matches!(module.ty(inst.ty), Type::Numeric(..))
                && module.shape(first).1 == 1
                && rest.iter().all(|&part| part == first)
        }
        _ => false,
    }
}

impl<D: Dialect> Printer<'_, D> {
    /// Returns what must be declared at the start of the function.
    pub(crate) fn analyze(&mut self, function: &Function, statements: &[Node]) -> Vec<ValueId> {
        let mut blocks = Vec::new();
        order(&[statements], &mut blocks);
        for &param in &function.params {
            self.liveness[param].scope = Some((0, u32::MAX));
        }
        let mut hoisted = Vec::new();
        for (position, (block, end)) in (0..).zip(blocks) {
            for inst in &function.blocks[block].insts {
                if self.module.makes_reference(inst) {
                    continue;
                }
                // A variable is declared by its first store, if that writes all of it.
                if let View::Store { pointer, .. } = inst.view()
                    && self.producers.get(pointer).is_none()
                {
                    self.liveness[pointer].scope.get_or_insert((position, end));
                }
                let count = if repeats_one_operand(self.module, inst) { 1 } else { inst.args.len() };
                for &arg in &inst.args[..count] {
                    self.note_use(arg, position, &mut hoisted);
                }
                if let Some(result) = inst.id {
                    self.liveness[result].scope = Some((position, end));
                }
            }
        }
        hoisted
    }

    /// A pointer or handle is spelled out at each use, so its operands are used there.
    fn note_use(&mut self, id: ValueId, position: u32, hoisted: &mut Vec<ValueId>) {
        if !self.module.is_local(id) {
            return;
        }
        if let Some(reference) = self.producers.get(id).filter(|_| self.module.is_reference(id)) {
            for &arg in &reference.args {
                self.note_use(arg, position, hoisted);
            }
            return;
        }
        let liveness = &mut self.liveness[id];
        liveness.uses += 1;
        liveness.leaves_block |= liveness.scope.is_none_or(|(start, _)| start != position);
        if liveness.scope.is_none_or(|(_, end)| position > end) && !liveness.is_hoisted {
            liveness.is_hoisted = true;
            hoisted.push(id);
        }
    }
}
