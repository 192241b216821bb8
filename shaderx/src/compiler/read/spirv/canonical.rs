//! Brings instructions that have several spellings into the one that the passes know.

use rspirv::spirv::Scope;

use super::{Parser, Result};
use crate::compiler::ir::{Inst, Op, StorageClass, Type, TypeId, ValueId};

impl Parser<'_> {
    /// `result` is the result type of the function.
    pub(super) fn canonicalize(&mut self, inst: &mut Inst, result: TypeId) -> Result<()> {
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
            Op::ExpectKHR => {
                let [value, _expected] = inst.operands();
                (inst.op, inst.args) = (Op::CopyObject, vec![value]);
            }
            Op::Undef => (inst.op, inst.args) = (Op::CopyObject, vec![self.zero(inst.ty)?]),
            Op::Load if self.module.is_handle(inst.ty) => {
                let [pointer] = inst.operands();
                let declared = self.module.pointee_of(pointer);
                inst.ty = declared.filter(|&declared| self.module.is_same_handle(inst.ty, declared)).unwrap_or(inst.ty);
            }
            Op::Store => {
                let [pointer, value] = inst.operands_mut();
                if let Some(stored) = self.module.pointee_of(*pointer) {
                    *value = self.with_layout(*value, stored);
                }
            }
            Op::ReturnValue => {
                let [value] = inst.operands_mut();
                *value = self.with_layout(*value, result);
            }
            Op::Select => {
                let [condition, accept, reject] = inst.operands();
                inst.args = vec![condition, self.with_layout(accept, inst.ty), self.with_layout(reject, inst.ty)];
            }
            Op::CompositeConstruct if !matches!(self.module.ty(inst.ty), Type::Numeric(..)) => {
                for (index, part) in (0..).zip(&mut inst.args) {
                    if let Some(ty) = self.module.part_type(inst.ty, index) {
                        *part = self.with_layout(*part, ty);
                    }
                }
            }
            _ => {}
        }
        // A pointer into a `BufferBlock` says `Uniform`, but its variable is a storage buffer here.
        if let (Op::AccessChain | Op::CopyObject, Type::Pointer(StorageClass::Uniform, pointee)) =
            (inst.op, self.module.ty(inst.ty))
        {
            let [base] = inst.operands();
            inst.ty = self.module.pointer(self.module.class_of(base).unwrap_or(StorageClass::Uniform), pointee);
        }
        Ok(())
    }

    /// Some releases of glslang forget to convert a struct or array from the layout of its block.
    fn with_layout(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        let own = self.module.type_of(value);
        if own != ty && self.module.match_logically(own, ty) {
            self.emit(Op::CopyLogical, ty, vec![value])
        } else {
            value
        }
    }

    /// A residency code means nothing until it is tested, and only that test is refused.
    fn split_residency(&mut self, inst: &mut Inst, plain: Op) -> Result<()> {
        let (code, texel) = match self.module.members(inst.ty) {
            [code, texel] if matches!(self.module.ty(code.ty), Type::Numeric(..)) => (code.ty, texel.ty),
            _ => return Err(self.invalid(format_args!("Op{:?} has a wrong result type", inst.op))),
        };
        let (args, literals) = (std::mem::take(&mut inst.args), std::mem::take(&mut inst.literals));
        let texel = self.emit_with_literals(plain, texel, args, literals);
        (inst.op, inst.args) = (Op::CompositeConstruct, vec![self.module.zero(code), texel]);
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
    Some(match op {
        Op::ImageSparseSampleImplicitLod => Op::ImageSampleImplicitLod,
        Op::ImageSparseSampleExplicitLod => Op::ImageSampleExplicitLod,
        Op::ImageSparseSampleDrefImplicitLod => Op::ImageSampleDrefImplicitLod,
        Op::ImageSparseSampleDrefExplicitLod => Op::ImageSampleDrefExplicitLod,
        Op::ImageSparseSampleProjImplicitLod => Op::ImageSampleProjImplicitLod,
        Op::ImageSparseSampleProjExplicitLod => Op::ImageSampleProjExplicitLod,
        Op::ImageSparseSampleProjDrefImplicitLod => Op::ImageSampleProjDrefImplicitLod,
        Op::ImageSparseSampleProjDrefExplicitLod => Op::ImageSampleProjDrefExplicitLod,
        Op::ImageSparseFetch => Op::ImageFetch,
        Op::ImageSparseGather => Op::ImageGather,
        Op::ImageSparseDrefGather => Op::ImageDrefGather,
        Op::ImageSparseRead => Op::ImageRead,
        _ => return None,
    })
}
