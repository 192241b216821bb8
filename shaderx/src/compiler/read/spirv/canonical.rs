//! Brings instructions that have several spellings into the one that the passes know.

use rspirv::spirv::Scope;

use super::{Parser, Result};
use crate::compiler::ir::{Inst, List, Math, Op, StorageClass, Type, TypeId, ValueId};

impl Parser<'_> {
    /// `result` is the result type of the function.
    pub(super) fn canonicalize(&mut self, inst: &mut Inst, result: TypeId) -> Result<()> {
        if let Some(core) = core_subgroup_op(inst.op) {
            inst.op = core;
            inst.args.edit(|args| args.insert(0, self.module.uint(Scope::Subgroup as u32)));
        }
        match inst.op {
            Op::InBoundsAccessChain => inst.op = Op::AccessChain,
            Op::InBoundsPtrAccessChain => inst.op = Op::PtrAccessChain,
            Op::TerminateInvocation => inst.op = Op::Kill,
            Op::AtomicCompareExchangeWeak => inst.op = Op::AtomicCompareExchange,
            Op::BranchConditional => inst.literals = List::Empty,
            Op::ExpectKHR => {
                let [value, _expected] = inst.operands();
                (inst.op, inst.args) = (Op::CopyObject, [value].into());
            }
            Op::Undef => (inst.op, inst.args) = (Op::CopyObject, [self.zero(inst.ty)?].into()),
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
                inst.args = [condition, self.with_layout(accept, inst.ty), self.with_layout(reject, inst.ty)].into();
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

    /// `min3`, `max3` and `mid3`, which are numbered from 1 for floats, unsigned and signed integers in turn.
    pub(super) fn expand_trinary(&mut self, inst: &mut Inst) -> Result<()> {
        const BY_TYPE: [(Math, Math); 3] =
            [(Math::FMin, Math::FMax), (Math::UMin, Math::UMax), (Math::SMin, Math::SMax)];
        let (&[number @ 1..=9], &[x, y, z]) = (&inst.literals[..], &inst.args[..]) else {
            return Err(self.invalid("a function of three operands is unknown, or has another number of them"));
        };
        let (min, max) = BY_TYPE[(number as usize - 1) % 3];
        let mut call =
            |function: Math, a, b| self.emit_with_literals(Op::ExtInst, inst.ty, &[a, b], &[function as u32]);
        let (last, operands) = match number {
            1..=3 => (min, [call(min, x, y), z]),
            4..=6 => (max, [call(max, x, y), z]),
            _ => {
                let (low, high) = (call(min, x, y), call(max, x, y));
                (max, [low, call(min, high, z)])
            }
        };
        (inst.literals, inst.args) = ([last as u32].into(), operands.into());
        Ok(())
    }

    /// Some releases of glslang forget to convert a struct or array from the layout of its block.
    fn with_layout(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        let own = self.module.type_of(value);
        if own != ty && self.module.match_logically(own, ty) { self.emit(Op::CopyLogical, ty, &[value]) } else { value }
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
