//! An instruction's operands by name, and the instructions that name blocks.

use super::{BlockId, FunctionId, GroupOperation, Inst, Line, NONE, Op, ValueId};

/// The operands of an instruction whose operands have roles. Those of image instructions are in
/// [`ImageOp`](super::ImageOp), and [`Inst::operands`] gives those of plain arithmetic.
#[derive(Clone, Copy, Debug)]
pub(crate) enum View<'i> {
    Load {
        pointer: ValueId,
    },
    Store {
        pointer: ValueId,
        value: ValueId,
    },
    AccessChain {
        base: ValueId,
        indices: &'i [ValueId],
    },
    /// The length of the runtime-sized array that is a member of `block`.
    ArrayLength {
        block: ValueId,
        member: u32,
    },
    /// `value` is what is stored or combined. Only a compare-exchange has a `comparator`.
    Atomic {
        pointer: ValueId,
        value: Option<ValueId>,
        comparator: Option<ValueId>,
    },
    Call {
        callee: FunctionId,
        arguments: &'i [ValueId],
    },
    Select {
        condition: ValueId,
        accept: ValueId,
        reject: ValueId,
    },
    Construct {
        parts: &'i [ValueId],
    },
    Extract {
        composite: ValueId,
        path: &'i [u32],
    },
    Insert {
        part: ValueId,
        composite: ValueId,
        path: &'i [u32],
    },
    ExtractDynamic {
        vector: ValueId,
        index: ValueId,
    },
    InsertDynamic {
        vector: ValueId,
        component: ValueId,
        index: ValueId,
    },
    /// `components` count through `first` and then through `second`.
    Shuffle {
        first: ValueId,
        second: ValueId,
        components: &'i [u32],
    },
    SampledImage {
        image: ValueId,
        sampler: ValueId,
    },
    TexelPointer {
        image: ValueId,
        coordinate: ValueId,
    },
    /// `lane` is an invocation, a distance, a mask or a direction.
    Subgroup {
        scope: ValueId,
        value: Option<ValueId>,
        lane: Option<ValueId>,
        operation: Option<GroupOperation>,
    },
    ControlBarrier {
        scope: ValueId,
        semantics: ValueId,
    },
    MemoryBarrier {
        semantics: ValueId,
    },
    SelectionMerge {
        merge: BlockId,
    },
    LoopMerge {
        merge: BlockId,
        continuing: BlockId,
    },
    Branch {
        target: BlockId,
    },
    BranchIf {
        condition: ValueId,
        accept: BlockId,
        reject: BlockId,
    },
    /// Each of `values` leads to the block at its place in `targets`.
    Switch {
        selector: ValueId,
        default: BlockId,
        values: &'i [u32],
        targets: &'i [BlockId],
    },
    Return {
        value: Option<ValueId>,
    },
    Other,
}

impl Inst {
    pub fn view(&self) -> View<'_> {
        match (self.op, &self.args[..]) {
            (Op::Load, &[pointer]) => View::Load { pointer },
            (Op::Store, &[pointer, value]) => View::Store { pointer, value },
            (Op::AccessChain, &[base, ref indices @ ..]) => View::AccessChain { base, indices },
            (Op::ArrayLength, &[block]) => View::ArrayLength { block, member: self.literals[0] },
            (Op::FunctionCall, &[callee, ref arguments @ ..]) => View::Call { callee, arguments },
            (Op::Select, &[condition, accept, reject]) => View::Select { condition, accept, reject },
            (Op::CompositeConstruct, parts) => View::Construct { parts },
            (Op::CompositeExtract, &[composite]) => View::Extract { composite, path: &self.literals },
            (Op::CompositeInsert, &[part, composite]) => View::Insert { part, composite, path: &self.literals },
            (Op::VectorExtractDynamic, &[vector, index]) => View::ExtractDynamic { vector, index },
            (Op::VectorInsertDynamic, &[vector, component, index]) => View::InsertDynamic { vector, component, index },
            (Op::VectorShuffle, &[first, second]) => View::Shuffle { first, second, components: &self.literals },
            (Op::SampledImage, &[image, sampler]) => View::SampledImage { image, sampler },
            (Op::ImageTexelPointer, &[image, coordinate, _sample]) => View::TexelPointer { image, coordinate },
            (Op::ControlBarrier, &[scope, _memory_scope, semantics]) => View::ControlBarrier { scope, semantics },
            (Op::MemoryBarrier, &[_scope, semantics]) => View::MemoryBarrier { semantics },
            (Op::SelectionMerge, &[merge]) => View::SelectionMerge { merge },
            (Op::LoopMerge, &[merge, continuing]) => View::LoopMerge { merge, continuing },
            (Op::Branch, &[target]) => View::Branch { target },
            (Op::BranchConditional, &[condition, accept, reject]) => View::BranchIf { condition, accept, reject },
            (Op::Switch, &[selector, default, ref targets @ ..]) => {
                View::Switch { selector, default, values: &self.literals, targets }
            }
            (Op::Return | Op::ReturnValue, value) => View::Return { value: value.first().copied() },
            (Op::AtomicCompareExchange, &[pointer, _scope, _if_equal, _if_unequal, value, comparator]) => {
                View::Atomic { pointer, value: Some(value), comparator: Some(comparator) }
            }
            (_, &[pointer, _scope, _semantics, ref value @ ..]) if self.is_atomic() => {
                View::Atomic { pointer, value: value.first().copied(), comparator: None }
            }
            (_, &[scope, ref rest @ ..]) if self.is_subgroup() => View::Subgroup {
                scope,
                value: rest.first().copied(),
                lane: rest.get(1).copied(),
                operation: self.literals.first().copied().and_then(GroupOperation::from_u32),
            },
            _ => View::Other,
        }
    }

    /// The first `N` operands, to be given names: `let [x, y] = inst.operands()`.
    pub fn operands<const N: usize>(&self) -> [ValueId; N] {
        *self.args.first_chunk().expect("the verifier has counted the operands")
    }

    /// The value that it makes.
    ///
    /// # Panics
    /// If it makes none.
    pub fn result(&self) -> ValueId {
        assert!(self.has_result(), "Op{:?} has no result", self.op);
        self.id
    }

    pub fn has_result(&self) -> bool {
        self.id != NONE
    }

    pub fn selection_merge(merge: BlockId, line: Line) -> Self {
        Self { literals: vec![0], ..Self::statement(Op::SelectionMerge, &[merge], line) }
    }

    pub fn loop_merge(merge: BlockId, continuing: BlockId, line: Line) -> Self {
        Self { literals: vec![0], ..Self::statement(Op::LoopMerge, &[merge, continuing], line) }
    }

    pub fn branch(target: BlockId, line: Line) -> Self {
        Self::statement(Op::Branch, &[target], line)
    }

    pub fn branch_if(condition: ValueId, accept: BlockId, reject: BlockId, line: Line) -> Self {
        Self::statement(Op::BranchConditional, &[condition, accept, reject], line)
    }

    pub fn switch(selector: ValueId, default: BlockId, cases: &[(u32, BlockId)], line: Line) -> Self {
        let (literals, targets): (Vec<u32>, Vec<BlockId>) = cases.iter().copied().unzip();
        Self { literals, ..Self::statement(Op::Switch, &[&[selector, default], &targets[..]].concat(), line) }
    }
}
