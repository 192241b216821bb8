//! An instruction's operands by name.

use super::{BlockId, FunctionId, GroupOperation, ImageOp, Inst, Math, Op, ValueId};

/// The operands of an instruction whose operands have roles. Those of image instructions are in
/// [`ImageOp`](super::ImageOp), and [`Inst::operands`] gives those of plain arithmetic.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum View<'i> {
    Load { pointer: ValueId },
    Store { pointer: ValueId, value: ValueId },
    AccessChain { base: ValueId, indices: &'i [ValueId] },
    /// The length of the runtime-sized array that is a member of `block`.
    ArrayLength { block: ValueId, member: u32 },
    /// `value` is what is stored or combined. Only a compare-exchange has a `comparator`.
    Atomic { pointer: ValueId, value: Option<ValueId>, comparator: Option<ValueId> },
    Call { callee: FunctionId, arguments: &'i [ValueId] },
    Select { condition: ValueId, accept: ValueId, reject: ValueId },
    Construct { parts: &'i [ValueId] },
    Extract { composite: ValueId, path: &'i [u32] },
    Insert { part: ValueId, composite: ValueId, path: &'i [u32] },
    ExtractDynamic { vector: ValueId, index: ValueId },
    InsertDynamic { vector: ValueId, component: ValueId, index: ValueId },
    /// `components` count through `first` and then through `second`.
    Shuffle { first: ValueId, second: ValueId, components: &'i [u32] },
    SampledImage { image: ValueId, sampler: ValueId },
    TexelPointer { image: ValueId, coordinate: ValueId },
    /// A size, or a number of levels or samples.
    ImageQuery { image: ValueId, level: Option<ValueId> },
    LodQuery { image: ValueId, coordinate: ValueId },
    /// `lane` is an invocation, a distance, a mask or a direction.
    Subgroup { scope: ValueId, value: Option<ValueId>, lane: Option<ValueId>, operation: Option<GroupOperation> },
    ControlBarrier { scope: ValueId, semantics: ValueId },
    MemoryBarrier { semantics: ValueId },
    SelectionMerge { merge: BlockId },
    LoopMerge { merge: BlockId, continuing: BlockId },
    Branch { target: BlockId },
    BranchIf { condition: ValueId, accept: BlockId, reject: BlockId },
    /// Each of `values` leads to the block at its place in `targets`.
    Switch { selector: ValueId, default: BlockId, values: &'i [u32], targets: &'i [BlockId] },
    Return { value: Option<ValueId> },
    Other,
}

impl Inst {
    pub fn view(&self) -> View<'_> {
        match (self.op, &*self.args) {
            (Op::Load, &[pointer]) => View::Load { pointer },
            (Op::Store, &[pointer, value]) => View::Store { pointer, value },
            (Op::AccessChain, &[base, ref indices @ ..]) => View::AccessChain { base, indices },
            (Op::ArrayLength, &[block]) => View::ArrayLength { block, member: self.literals[0] },
            (Op::FunctionCall, arguments) => {
                View::Call { callee: self.callee.expect("a call has a callee"), arguments }
            }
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
            (
                Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQuerySamples,
                &[image, ref level @ ..],
            ) => View::ImageQuery { image, level: level.first().copied() },
            (Op::ImageQueryLod, &[image, coordinate]) => View::LodQuery { image, coordinate },
            (Op::SelectionMerge, _) => View::SelectionMerge { merge: self.blocks[0] },
            (Op::LoopMerge, _) => View::LoopMerge { merge: self.blocks[0], continuing: self.blocks[1] },
            (Op::Branch, _) => View::Branch { target: self.blocks[0] },
            (Op::BranchConditional, &[condition]) => {
                View::BranchIf { condition, accept: self.blocks[0], reject: self.blocks[1] }
            }
            (Op::Switch, &[selector]) => {
                View::Switch { selector, default: self.blocks[0], values: &self.literals, targets: &self.blocks[1..] }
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

    /// The first `N` operands, to be changed.
    pub fn operands_mut<const N: usize>(&mut self) -> &mut [ValueId; N] {
        self.args.first_chunk_mut().expect("the verifier has counted the operands")
    }

    /// The memory scope and the semantics of a barrier or an atomic.
    pub fn memory_order(&self) -> Option<(ValueId, ValueId)> {
        match (self.op, &*self.args) {
            (Op::MemoryBarrier, &[scope, semantics]) | (Op::ControlBarrier, &[_, scope, semantics]) => {
                Some((scope, semantics))
            }
            (_, &[_pointer, scope, semantics, ..]) if self.is_atomic() => Some((scope, semantics)),
            _ => None,
        }
    }

    /// The pointer to the input that it interpolates at a chosen point.
    pub fn interpolant(&self) -> Option<ValueId> {
        use Math::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
        let has_one = matches!(self.math(), Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset));
        if has_one { self.first_operand() } else { None }
    }

    /// The pointer that a load, a store, an atomic, an interpolation or an `OpArrayLength` goes through.
    pub fn pointer(&self) -> Option<ValueId> {
        let has_one = matches!(self.op, Op::Load | Op::Store | Op::ArrayLength) || self.is_atomic();
        if has_one { self.first_operand() } else { self.interpolant() }
    }

    pub fn set_pointer(&mut self, pointer: ValueId) {
        *self.operands_mut() = [pointer];
    }

    /// The image or sampled image that it reads, writes or asks about.
    pub fn image(&self) -> Option<ValueId> {
        if ImageOp::applies_to(self.op) || self.is_image_query() { self.first_operand() } else { None }
    }

    /// The pointer to the ray query that it advances or reads.
    pub fn ray_query(&self) -> Option<ValueId> {
        if self.is_ray_query() { self.first_operand() } else { None }
    }

    /// What a ray starts to be traced against.
    pub fn acceleration_structure(&self) -> Option<ValueId> {
        match (self.op, &*self.args) {
            (Op::RayQueryInitializeKHR, &[_, structure, ..]) | (Op::TraceRayKHR, &[structure, ..]) => Some(structure),
            _ => None,
        }
    }

    /// The pointer or handle through which it reaches memory, an image or a ray query.
    pub fn accessed(&self) -> Option<ValueId> {
        self.pointer().or_else(|| self.image()).or_else(|| self.ray_query())
    }

    /// The pointer or handle that its own is made from, if it makes one.
    pub fn source(&self) -> Option<ValueId> {
        let has_one =
            matches!(self.op, Op::AccessChain | Op::Load | Op::SampledImage | Op::Image | Op::ImageTexelPointer);
        if has_one { self.first_operand() } else { None }
    }

    /// The condition or selector that a terminator branches on.
    pub fn condition(&self) -> Option<ValueId> {
        if matches!(self.op, Op::BranchConditional | Op::Switch) { self.first_operand() } else { None }
    }

    pub fn set_condition(&mut self, condition: ValueId) {
        *self.operands_mut() = [condition];
    }

    /// The values of an `OpPhi`, each with the block that it comes from.
    pub fn incoming(&self) -> impl Iterator<Item = (ValueId, BlockId)> {
        self.args.iter().copied().zip(self.blocks.iter().copied())
    }

    /// The indices of an access chain.
    pub fn indices_mut(&mut self) -> &mut [ValueId] {
        &mut self.args[1..]
    }

    fn first_operand(&self) -> Option<ValueId> {
        if let [first, ..] = *self.args { Some(first) } else { None }
    }

    /// The base and indices of the pointer that `producer` makes.
    pub(super) fn path(producer: Option<&Self>, pointer: ValueId) -> (ValueId, &[ValueId]) {
        match producer.map(Self::view) {
            Some(View::AccessChain { base, indices }) => (base, indices),
            _ => (pointer, &[]),
        }
    }
}
