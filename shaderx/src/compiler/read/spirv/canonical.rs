//! Brings instructions that have several spellings into the one that the passes know.

use rspirv::spirv::Scope;

use super::{Parser, Result};
use crate::compiler::ir::{Id, Inst, Op, StorageClass, Type};

impl Parser<'_> {
    /// `result` is the result type of the function.
    pub(super) fn canonicalize(&mut self, inst: &mut Inst, result: Id) -> Result<()> {
        if let Some(core) = core_subgroup_op(inst.op) {
            inst.op = core;
            inst.args.insert(0, self.module.uint(Scope::Subgroup as u32));
        }
        if let Some(plain) = without_residency(inst.op) {
            return self.split_residency(inst, plain);
        }
        match inst.op {
            Op::InBoundsAccessChain => inst.op = Op::AccessChain,
            Op::InBoundsPtrAccessChain => inst.op = Op::PtrAccessChain,
            Op::TerminateInvocation => inst.op = Op::Kill,
            Op::AtomicCompareExchangeWeak => inst.op = Op::AtomicCompareExchange,
            Op::BranchConditional => inst.literals.clear(),
            Op::ExpectKHR => (inst.op, inst.args) = (Op::CopyObject, vec![inst.args[0]]),
            Op::Undef => (inst.op, inst.args) = (Op::CopyObject, vec![self.zero(inst.ty)?]),
            Op::Load if self.module.is_handle(inst.ty) => {
                let declared = self.module.pointee(inst.args[0]);
                inst.ty = if self.module.is_same_handle(inst.ty, declared) { declared } else { inst.ty };
            }
            Op::Store => inst.args[1] = self.with_layout(inst.args[1], self.module.pointee(inst.args[0])),
            Op::ReturnValue => inst.args[0] = self.with_layout(inst.args[0], result),
            Op::Select => (1..3).for_each(|index| inst.args[index] = self.with_layout(inst.args[index], inst.ty)),
            Op::CompositeConstruct if !matches!(self.module.ty(inst.ty), Type::Numeric(..)) => {
                for (index, part) in (0..).zip(&mut inst.args) {
                    *part = self.with_layout(*part, self.module.element(inst.ty, index));
                }
            }
            _ => {}
        }
        // A pointer into a `BufferBlock` says `Uniform`, but its variable is a storage buffer here.
        if let (Op::AccessChain | Op::CopyObject, Type::Pointer(StorageClass::Uniform, pointee)) =
            (inst.op, self.module.ty(inst.ty))
        {
            inst.ty = self.module.pointer(self.module.class_of(inst.args[0]).unwrap_or(StorageClass::Uniform), pointee);
        }
        Ok(())
    }

    /// Some releases of glslang forget to convert a struct or array from the layout of its block.
    fn with_layout(&mut self, value: Id, ty: Id) -> Id {
        let own = self.module.type_of(value);
        if own != ty && self.module.match_logically(own, ty) {
            self.emit(Op::CopyLogical, ty, vec![value])
        } else {
            value
        }
    }

    /// A residency code means nothing until it is tested, and only that test is refused.
    fn split_residency(&mut self, inst: &mut Inst, plain: Op) -> Result<()> {
        let [code, texel] = [0, 1].map(|index| self.module.element(inst.ty, index));
        if !matches!(self.module.ty(code), Type::Numeric(..)) || self.module.members(inst.ty).len() != 2 {
            return Err(self.invalid(format_args!("Op{:?} has a wrong result type", inst.op)));
        }
        let (id, literals) = (self.module.new_id(texel), std::mem::take(&mut inst.literals));
        let args = std::mem::replace(&mut inst.args, vec![self.module.zero(code), id]);
        self.pending.push(Inst { op: plain, ty: texel, id, args, literals, line: self.line });
        inst.op = Op::CompositeConstruct;
        Ok(())
    }
}

/// The core twin of an instruction from the older vote and ballot extensions.
fn core_subgroup_op(op: Op) -> Option<Op> {
    Some(match op {
        Op::SubgroupAllKHR => Op::GroupNonUniformAll,
        Op::SubgroupAnyKHR => Op::GroupNonUniformAny,
        Op::SubgroupAllEqualKHR => Op::GroupNonUniformAllEqual,
        Op::SubgroupBallotKHR => Op::GroupNonUniformBallot,
        Op::SubgroupFirstInvocationKHR => Op::GroupNonUniformBroadcastFirst,
        Op::SubgroupReadInvocationKHR => Op::GroupNonUniformBroadcast,
        _ => return None,
    })
}

/// The twin of a sparse image instruction that gives the texel alone.
fn without_residency(op: Op) -> Option<Op> {
    const FIRST: u32 = Op::ImageSparseSampleImplicitLod as u32;
    const LAST: u32 = Op::ImageSparseDrefGather as u32;
    match op as u32 {
        opcode @ FIRST..=LAST => Op::from_u32(opcode - FIRST + Op::ImageSampleImplicitLod as u32),
        _ => matches!(op, Op::ImageSparseRead).then_some(Op::ImageRead),
    }
}
