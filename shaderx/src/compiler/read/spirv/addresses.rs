//! Buffer device addresses. One is kept as a 64-bit integer, and becomes a pointer only where it is followed.

use rustc_hash::FxHashMap;

use super::operands::Split;
use super::{Parser, Result};
use crate::compiler::ir::{Constant, Inst, Op, StorageClass, Type, TypeId, ValueId};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::layout::Scalar;

/// What the binary says of its addresses, by its own ids.
#[derive(Default)]
pub(super) struct Addresses {
    /// The pointee and the stride of each type of address.
    pub types: FxHashMap<u32, (u32, Option<u32>)>,
    /// The type of each value that is one.
    pub values: FxHashMap<u32, u32>,
}

impl Addresses {
    /// The pointee and stride of a value, if it is an address.
    fn type_of(&self, value: u32) -> Option<(u32, Option<u32>)> {
        self.types.get(self.values.get(&value)?).copied()
    }
}

impl Parser<'_> {
    /// Notes in the module which structs the binary declares addresses of.
    pub(super) fn list_addressed_types(&mut self) {
        let mut declared = self.addresses.types.values().copied().collect_vec();
        // Of two kinds of address of one struct, the one with a stride comes first.
        sort_by_key(&mut declared, |&(pointee, stride)| (pointee, std::cmp::Reverse(stride)));
        declared.dedup_by_key(|&mut (pointee, _)| pointee);
        for (pointee, stride) in declared {
            if let Some(ty) = self.data_type(pointee).ok().filter(|&ty| !self.module.members(ty).is_empty()) {
                self.module.addressed_types.push((ty, stride));
            }
        }
    }

    /// Turns operands into pointers or into integers, whichever `inst` needs.
    pub(super) fn follow_addresses(&mut self, inst: &mut Inst, split: &Split) -> Result<()> {
        use Op::*;
        // How many of the first operands are pointers that it follows.
        let followed = match inst.op {
            CopyMemory => 2,
            AccessChain | Load | Store => 1,
            _ => usize::from(inst.is_atomic()),
        };
        for (position, operand) in inst.args.iter_mut().enumerate() {
            if position >= followed {
                *operand = self.as_integer(*operand, inst.op)?;
            } else if let Some((pointee, _)) = self.addresses.type_of(split.args[position]) {
                *operand = self.as_pointer(*operand, pointee)?;
            }
        }
        if inst.op == PtrAccessChain
            && let Some((pointee, stride)) = self.addresses.type_of(split.args[0])
        {
            let [base, element] = inst.operands();
            let address = self.step(base, element, stride)?;
            inst.op = AccessChain;
            inst.args = [&[self.as_pointer(address, pointee)?], &inst.args[2..]].concat().into();
        }
        match (inst.op, split.ty.and_then(|ty| self.addresses.types.get(&ty))) {
            (AccessChain, Some(&(pointee, _))) => inst.ty = self.pointer_to(pointee)?,
            (ConvertUToPtr | ConvertPtrToU, _) => {
                let is_wide = |ty: Type| matches!(ty, Type::Numeric(Scalar::U64 | Scalar::I64, 1));
                let [operand] = inst.operands();
                let keeps_width = is_wide(self.module.ty(inst.ty)) && is_wide(self.module.kind(operand));
                inst.op = if keeps_width { Bitcast } else { UConvert };
            }
            _ => {}
        }
        Ok(())
    }

    fn pointer_to(&mut self, pointee: u32) -> Result<TypeId> {
        let pointee = self.data_type(pointee)?;
        Ok(self.module.pointer(StorageClass::PhysicalStorageBuffer, pointee))
    }

    fn as_pointer(&mut self, value: ValueId, pointee: u32) -> Result<ValueId> {
        if self.module.is_reference(value) {
            return Ok(value);
        }
        let pointer = self.pointer_to(pointee)?;
        let result = self.module.new_value(pointer);
        let coherence = self.blocks.get(&pointee).map(|block| block.coherence).unwrap_or_default();
        let conversion = Inst::operation(Op::ConvertUToPtr, pointer, &[value], &[], self.line);
        self.pending.push(Inst { id: Some(result), coherence, ..conversion });
        Ok(result)
    }

    fn as_integer(&mut self, value: ValueId, user: Op) -> Result<ValueId> {
        if self.module.class_of(value) != Some(StorageClass::PhysicalStorageBuffer) {
            return Ok(value);
        }
        if user == Op::Phi {
            return Err(self.refuse("an address of a member, chosen at run time", "choose the address of its block"));
        }
        let long = self.module.scalar(Scalar::U64);
        Ok(self.emit(Op::ConvertPtrToU, long, &[value]))
    }

    /// The address `element` strides further on.
    fn step(&mut self, address: ValueId, mut element: ValueId, stride: Option<u32>) -> Result<ValueId> {
        let stride = stride.ok_or_else(|| self.invalid("an address that is indexed has no stride"))?;
        let long = self.module.scalar(Scalar::U64);
        if !self.is_wide(element) {
            element = self.emit(Op::SConvert, long, &[element]);
        }
        let stride = self.module.constant(long, Constant::Scalar(stride.into()));
        let bytes = self.emit(Op::IMul, long, &[element, stride]);
        Ok(self.emit(Op::IAdd, long, &[address, bytes]))
    }
}
