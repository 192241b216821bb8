//! Recognises `for (i = start; i < limit; i += step)`, where no part depends on the invocation.

use rustc_hash::FxHashSet;

use crate::compiler::ir::{BlockId, Function, Inst, Module, Node, Op, Producers, StorageClass, ValueId, View};
use crate::compiler::lists::CollectVec;

/// How far back the inputs of a start or a limit are followed.
const MAX_DEPTH: u32 = 6;

pub(super) enum Limit {
    Constant(u64),
    /// It is made of constants and uniforms.
    Uniform,
}

struct Analysis<'m> {
    module: &'m Module,
    function: &'m Function,
    producers: &'m Producers<'m>,
}

/// The limit that a loop counts up to, if it does. `blocks` are those of the loop.
pub(super) fn limit(
    module: &Module,
    producers: &Producers<'_>,
    function: &Function,
    node: &Node,
    blocks: &FxHashSet<BlockId>,
) -> Option<Limit> {
    let Node::Loop { body, continuing, .. } = node else { return None };
    let skips_ahead = |node: &Node| Node::escapes(std::slice::from_ref(node), &|jump| matches!(jump, Node::Continue));
    let in_every_round = body.iter().take_while(|node| !skips_ahead(node)).chain(continuing).collect_vec();
    let is_in_every_round = |label: BlockId| {
        in_every_round.iter().any(|node| matches!(node, Node::Block(block) if function.blocks[*block].label == label))
    };

    let analysis = Analysis { module, function, producers };
    for node in &in_every_round {
        let Some((counter, limit)) = analysis.exit_test(node) else { continue };
        let Some(stores) = analysis.stores(counter) else { continue };
        let (inside, outside): (Vec<_>, Vec<_>) = stores.into_iter().partition(|(block, _)| blocks.contains(block));
        let counts =
            matches!(inside[..], [(block, next)] if is_in_every_round(block) && analysis.is_step(next, counter));
        let starts_alike = outside.iter().all(|&(_, start)| analysis.is_uniform(start, MAX_DEPTH));
        if counts && starts_alike && analysis.is_uniform(limit, MAX_DEPTH) {
            return Some(module.bits(limit).map_or(Limit::Uniform, Limit::Constant));
        }
    }
    None
}

impl Analysis<'_> {
    /// The variable and the limit of a statement that leaves the loop unless the one is below the other.
    fn exit_test(&self, node: &Node) -> Option<(ValueId, ValueId)> {
        let Node::If { block, accept, reject } = node else { return None };
        let mut leaves_if = match (accept.last(), reject.last()) {
            (Some(Node::BreakLoop), _) if accept.len() <= 2 => true,
            (_, Some(Node::BreakLoop)) if reject.len() <= 2 => false,
            _ => return None,
        };
        let mut test = self.producers.get(self.function.blocks[*block].terminator().condition()?)?;
        if test.op == Op::LogicalNot {
            let [inner] = test.operands();
            (test, leaves_if) = (self.producers.get(inner)?, !leaves_if);
        }
        let is_below = matches!(test.op, Op::SLessThan | Op::ULessThan | Op::SLessThanEqual | Op::ULessThanEqual);
        let is_above =
            matches!(test.op, Op::SGreaterThan | Op::UGreaterThan | Op::SGreaterThanEqual | Op::UGreaterThanEqual);
        if !(is_below && !leaves_if || is_above && leaves_if) {
            return None;
        }
        let [count, limit] = test.operands();
        Some((self.loaded_from(count)?, limit))
    }

    /// The instruction that makes a value, whatever its sign.
    fn origin(&self, value: ValueId) -> Option<&Inst> {
        let inst = self.producers.get(value)?;
        if inst.op != Op::Bitcast {
            return Some(inst);
        }
        let [original] = inst.operands();
        self.origin(original)
    }

    fn loaded_from(&self, value: ValueId) -> Option<ValueId> {
        let View::Load { pointer } = self.origin(value)?.view() else { return None };
        Some(pointer)
    }

    /// Whether `next` is the counter plus a small positive constant.
    fn is_step(&self, next: ValueId, counter: ValueId) -> bool {
        let Some(sum) = self.origin(next).filter(|inst| inst.op == Op::IAdd) else { return false };
        let [count, step] = sum.operands();
        self.loaded_from(count) == Some(counter) && matches!(self.module.bits(step), Some(1..=0x7f))
    }

    /// What is stored in a local variable, and where. `None` if it can change in another way.
    fn stores(&self, variable: ValueId) -> Option<Vec<(BlockId, ValueId)>> {
        if !self.function.variables.contains(&variable) {
            return None;
        }
        let mut stores = Vec::new();
        for block in &self.function.blocks {
            for inst in block.insts.iter().filter(|inst| inst.args.contains(&variable)) {
                match inst.view() {
                    View::Load { .. } => {}
                    View::Store { value, .. } => stores.push((block.label, value)),
                    _ => return None,
                }
            }
        }
        Some(stores)
    }

    /// Whether a value is one of a few that the invocation's inputs have no part in.
    fn is_uniform(&self, value: ValueId, depth: u32) -> bool {
        if let Some(global) = self.module.as_global(value) {
            return matches!(global.class, StorageClass::Uniform | StorageClass::PushConstant);
        }
        if self.module.as_constant(value).is_some() {
            return true;
        }
        let Some(depth) = depth.checked_sub(1) else { return false };
        if let Some(inst) = self.producers.get(value) {
            return !inst.has_effect() && inst.args.iter().all(|&operand| self.is_uniform(operand, depth));
        }
        self.stores(value).is_some_and(|stores| stores.iter().all(|&(_, stored)| self.is_uniform(stored, depth)))
    }
}
