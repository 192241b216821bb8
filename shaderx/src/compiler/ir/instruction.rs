//! Functions, blocks and instructions.

use super::{Id, Line, Math, NONE, Op};

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub id: Id,
    pub result: Id,
    pub params: Vec<Id>,
    /// Local variables. An initializer is a store at the start of the first block.
    pub variables: Vec<Id>,
    /// Each block comes after those that dominate it.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub label: Id,
    /// Ends with a terminator, which a merge instruction may precede.
    pub insts: Vec<Inst>,
}

/// An instruction, with its id operands and its literal operands each in SPIR-V's order.
///
/// `OpExtInst` is always from GLSL.std.450, and has no operand for the set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Inst {
    pub op: Op,
    pub ty: Id,
    pub id: Id,
    pub args: Vec<Id>,
    pub literals: Vec<u32>,
    pub line: Line,
}

impl Function {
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

    /// The instructions before the merge instruction and the terminator.
    pub fn body(&self) -> &[Inst] {
        &self.insts[..self.insts.len() - 1 - usize::from(self.merge().is_some())]
    }
}

impl Inst {
    /// An instruction without a result.
    pub fn statement(op: Op, args: &[Id], line: Line) -> Self {
        Self { op, ty: NONE, id: NONE, args: args.to_vec(), literals: Vec::new(), line }
    }

    pub fn math(&self) -> Option<Math> {
        if matches!(self.op, Op::ExtInst) { Math::from_u32(self.literals[0]) } else { None }
    }

    /// The labels that a terminator can go to.
    pub fn successors(&self) -> &[Id] {
        match self.op {
            Op::Branch => &self.args,
            Op::BranchConditional | Op::Switch => &self.args[1..],
            _ => &[],
        }
    }

    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(self.op, Branch | BranchConditional | Switch | Return | ReturnValue | Kill | Unreachable)
    }

    pub fn is_atomic(&self) -> bool {
        (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(self.op as u32))
            || matches!(self.op, Op::AtomicFAddEXT)
    }

    /// Whether it changes what its first operand points to.
    pub fn writes(&self) -> bool {
        matches!(self.op, Op::Store | Op::ImageWrite) || self.is_atomic() && !matches!(self.op, Op::AtomicLoad)
    }

    pub fn is_subgroup(&self) -> bool {
        (Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32).contains(&(self.op as u32))
    }

    /// Whether it advances or reads the ray query that its first operand points to.
    pub fn is_ray_query(&self) -> bool {
        let opcode = self.op as u32;
        opcode >= Op::RayQueryInitializeKHR as u32
            && (opcode <= Op::RayQueryGetIntersectionTypeKHR as u32
                || (Op::RayQueryGetRayTMinKHR as u32..=Op::RayQueryGetIntersectionWorldToObjectKHR as u32)
                    .contains(&opcode))
    }

    /// Whether it compares neighbouring fragments.
    pub fn takes_derivatives(&self) -> bool {
        use Op::*;
        (DPdx as u32..=FwidthCoarse as u32).contains(&(self.op as u32))
            || matches!(
                self.op,
                ImageSampleImplicitLod
                    | ImageSampleDrefImplicitLod
                    | ImageSampleProjImplicitLod
                    | ImageSampleProjDrefImplicitLod
                    | ImageQueryLod
            )
    }

    /// Whether it must stay even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        self.id == NONE || matches!(self.op, Op::FunctionCall | Op::RayQueryProceedKHR) || self.is_atomic()
    }

    /// Whether a pointer or handle that it makes comes from the variable behind its first operand.
    pub(super) fn leads_to_variable(&self) -> bool {
        matches!(self.op, Op::AccessChain | Op::Load | Op::SampledImage | Op::Image | Op::ImageTexelPointer)
    }

    pub(super) fn path(producer: Option<&Self>, pointer: Id) -> (Id, &[Id]) {
        match producer {
            Some(Self { op: Op::AccessChain, args, .. }) => (args[0], &args[1..]),
            _ => (pointer, &[]),
        }
    }
}
