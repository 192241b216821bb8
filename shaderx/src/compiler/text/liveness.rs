//! Finds where each value and variable of a function can be declared.

use super::Writer;
use crate::compiler::ir::{Function, Id, Inst, NONE, Node, Op, Type};

#[derive(Clone, Copy, Default)]
pub(crate) struct Facts {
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
            _ => node.children().into_iter().for_each(|inner| order(&[inner], blocks)),
        }
    }
    let end = blocks.len().saturating_sub(1) as u32;
    own.into_iter().for_each(|position| blocks[position].1 = end);
}

/// Whether an instruction names one value several times, and its text just once.
pub(crate) fn repeats_one_operand(writer: &Writer<'_>, inst: &Inst) -> bool {
    let is_vector = || matches!(writer.module.ty(inst.ty), Type::Numeric(..));
    let is_splat = matches!(inst.op, Op::CompositeConstruct) && is_vector() && writer.module.shape(inst.args[0]).1 == 1;
    (is_splat || matches!(inst.op, Op::VectorShuffle)) && inst.args.iter().all(|&arg| arg == inst.args[0])
}

impl Writer<'_> {
    /// Returns what must be declared at the start of the function.
    pub(crate) fn analyze(&mut self, function: &Function, statements: &[Node]) -> Vec<Id> {
        let mut blocks = Vec::new();
        order(&[statements], &mut blocks);
        function.params.iter().for_each(|&param| self.facts[param as usize].scope = Some((0, u32::MAX)));
        let mut hoisted = Vec::new();
        for (position, (block, end)) in (0..).zip(blocks) {
            for inst in &function.blocks[block].insts {
                if self.module.is_reference(inst.id) {
                    continue;
                }
                if matches!(inst.op, Op::Store) && self.producers.get(inst.args[0]).is_none() {
                    self.facts[inst.args[0] as usize].scope.get_or_insert((position, end));
                }
                let count = if repeats_one_operand(self, inst) { 1 } else { inst.args.len() };
                for &arg in &inst.args[..count] {
                    self.note_use(arg, position, &mut hoisted);
                }
                self.facts[inst.id as usize].scope = Some((position, end));
            }
        }
        hoisted
    }

    /// A pointer or handle is spelled out at each use, so its operands are used there.
    fn note_use(&mut self, id: Id, position: u32, hoisted: &mut Vec<Id>) {
        if !self.module.is_local(id) || self.module.type_of(id) == NONE {
            return;
        }
        if let Some(reference) = self.producers.get(id).filter(|_| self.module.is_reference(id)) {
            return reference.args.iter().for_each(|&arg| self.note_use(arg, position, hoisted));
        }
        let facts = &mut self.facts[id as usize];
        facts.uses += 1;
        facts.leaves_block |= facts.scope.is_none_or(|(start, _)| start != position);
        if facts.scope.is_none_or(|(_, end)| position > end) && !facts.is_hoisted {
            facts.is_hoisted = true;
            hoisted.push(id);
        }
    }
}
