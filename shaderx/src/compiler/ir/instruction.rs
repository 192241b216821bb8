//! Functions, blocks and instructions.

use super::{BlockId, Coherence, FunctionId, Line, List, Math, Op, TypeId, ValueId};

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub id: FunctionId,
    pub result: TypeId,
    pub params: Vec<ValueId>,
    /// Local variables. An initializer is a store at the start of the first block.
    pub variables: Vec<ValueId>,
    /// Each block comes after those that dominate it.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub label: BlockId,
    /// Ends with a terminator, which a merge instruction may precede.
    pub insts: Vec<Inst>,
}

/// An instruction. Each list of operands is in SPIR-V's order, and [`Inst::view`] gives them names.
///
/// `OpExtInst` is always from GLSL.std.450, and has no operand for the set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Inst {
    pub op: Op,
    /// The type of its result.
    pub ty: TypeId,
    /// Its result.
    pub id: Option<ValueId>,
    pub args: List<ValueId>,
    pub literals: List<u32>,
    /// The blocks that a branch, a merge instruction or an `OpPhi` names.
    pub blocks: List<BlockId>,
    pub callee: Option<FunctionId>,
    /// It must not be rearranged, or fused with another operation.
    pub is_precise: bool,
    /// What a load or store says of its memory, under Vulkan's memory model.
    pub coherence: Coherence,
    pub line: Line,
}

impl Function {
    pub fn empty(id: FunctionId, result: TypeId) -> Self {
        Self { id, result, params: Vec::new(), variables: Vec::new(), blocks: Vec::new() }
    }

    pub fn visit<'f>(&'f self, mut visit: impl FnMut(&'f Inst)) {
        for block in &self.blocks {
            for inst in &block.insts {
                visit(inst);
            }
        }
    }

    /// The first line that is known.
    pub fn line(&self) -> Line {
        let mut lines = self.blocks.iter().flat_map(|block| &block.insts).map(|inst| inst.line);
        lines.find(|line| line.is_known()).unwrap_or_default()
    }
}

impl Block {
    pub fn terminator(&self) -> &Inst {
        &self.insts[self.insts.len() - 1]
    }

    pub fn merge(&self) -> Option<&Inst> {
        let inst = &self.insts[self.insts.len().checked_sub(2)?];
        matches!(inst.op, Op::SelectionMerge | Op::LoopMerge).then_some(inst)
    }

    /// Where the construct that this block starts ends, if it starts one.
    pub fn merge_block(&self) -> Option<BlockId> {
        self.merge()?.blocks.first().copied()
    }

    /// The instructions before the merge instruction and the terminator.
    pub fn body(&self) -> &[Inst] {
        &self.insts[..self.insts.len() - 1 - usize::from(self.merge().is_some())]
    }
}

impl Inst {
    /// An instruction without a result.
    pub fn statement(op: Op, args: &[ValueId], line: Line) -> Self {
        Self::operation(op, TypeId::VOID, args, &[], line)
    }

    /// An operation whose result has no id yet.
    pub fn operation(op: Op, ty: TypeId, args: &[ValueId], literals: &[u32], line: Line) -> Self {
        let (args, literals, coherence) = (args.into(), literals.into(), Coherence::None);
        Self { op, ty, id: None, args, literals, blocks: List::Empty, callee: None, is_precise: false, coherence, line }
    }

    pub fn selection_merge(merge: BlockId, line: Line) -> Self {
        Self { literals: [0].into(), blocks: [merge].into(), ..Self::statement(Op::SelectionMerge, &[], line) }
    }

    pub fn loop_merge(merge: BlockId, continuing: BlockId, line: Line) -> Self {
        Self { literals: [0].into(), blocks: [merge, continuing].into(), ..Self::statement(Op::LoopMerge, &[], line) }
    }

    pub fn branch(target: BlockId, line: Line) -> Self {
        Self { blocks: [target].into(), ..Self::statement(Op::Branch, &[], line) }
    }

    pub fn branch_if(condition: ValueId, accept: BlockId, reject: BlockId, line: Line) -> Self {
        Self { blocks: [accept, reject].into(), ..Self::statement(Op::BranchConditional, &[condition], line) }
    }

    pub fn switch(selector: ValueId, default: BlockId, cases: &[(u32, BlockId)], line: Line) -> Self {
        let mut switch = Self { blocks: [default].into(), ..Self::statement(Op::Switch, &[selector], line) };
        for &(value, target) in cases {
            switch.literals.push(value);
            switch.blocks.push(target);
        }
        switch
    }

    /// The value that it makes.
    ///
    /// # Panics
    /// If it makes none.
    pub fn result(&self) -> ValueId {
        let Some(result) = self.id else { unreachable!("Op{:?} has no result", self.op) };
        result
    }

    pub fn has_result(&self) -> bool {
        self.id.is_some()
    }

    /// The standard function that it calls, if it calls one.
    pub fn math(&self) -> Option<Math> {
        if matches!(self.op, Op::ExtInst) { Math::from_u32(*self.literals.first()?) } else { None }
    }

    /// The blocks that a terminator can go to.
    pub fn successors(&self) -> &[BlockId] {
        if self.is_terminator() { &self.blocks } else { &[] }
    }
}
