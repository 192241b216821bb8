//! Buffer device addresses. One is kept as a 64-bit integer, and becomes a pointer only where it is followed.

use rustc_hash::FxHashMap;

use super::operands::Split;
use super::{Parser, Result};
use crate::compiler::ir::{Constant, Id, Inst, Op, StorageClass, Type};
use crate::layout::Scalar;

/// What the binary says of its addresses, by its own ids.
#[derive(Default)]
pub(super) struct Addresses {
    /// The pointee and the stride of each type of address.
    pub types: FxHashMap<u32, (u32, Option<u32>)>,
    /// The type of each value that is one.
    pub values: FxHashMap<u32, u32>,
}

impl Parser<'_> {
    /// Turns operands into pointers or into integers, whichever `inst` needs.
    pub(super) fn follow_addresses(&mut self, inst: &mut Inst, split: &Split) -> Result<()> {
        use Op::*;
        let followed = match inst.op {
            CopyMemory => 2,
            AccessChain | PtrAccessChain | Load | Store => 1,
            _ => usize::from(inst.is_atomic()),
        };
        for index in 0..inst.args.len() {
            if index >= followed || inst.op == PtrAccessChain {
                inst.args[index] = self.as_integer(inst.args[index], inst.op)?;
            }
            let Some(&(pointee, stride)) = split
                .args
                .get(index)
                .filter(|_| index < followed)
                .and_then(|&arg| self.addresses.types.get(self.addresses.values.get(&arg)?))
            else {
                continue;
            };
            if inst.op == PtrAccessChain {
                inst.op = AccessChain;
                let element = inst.args.remove(1);
                inst.args[0] = self.step(inst.args[0], element, stride)?;
                inst.args[0] = self.as_pointer(inst.args[0], pointee)?;
                break;
            }
            inst.args[index] = self.as_pointer(inst.args[index], pointee)?;
        }
        match (inst.op, split.ty.and_then(|ty| self.addresses.types.get(&ty))) {
            (AccessChain, Some(&(pointee, _))) => inst.ty = self.pointer_to(pointee)?,
            (ConvertUToPtr | ConvertPtrToU, _) => {
                let is_wide = |ty: Type| matches!(ty, Type::Numeric(Scalar::U64 | Scalar::I64, 1));
                let keeps_width = is_wide(self.module.ty(inst.ty)) && is_wide(self.module.kind(inst.args[0]));
                inst.op = if keeps_width { Bitcast } else { UConvert };
            }
            _ => {}
        }
        Ok(())
    }

    fn pointer_to(&mut self, pointee: u32) -> Result<Id> {
        let pointee = self.data_type(pointee)?;
        Ok(self.module.pointer(StorageClass::PhysicalStorageBuffer, pointee))
    }

    fn as_pointer(&mut self, value: Id, pointee: u32) -> Result<Id> {
        if self.module.is_reference(value) {
            return Ok(value);
        }
        let pointer = self.pointer_to(pointee)?;
        Ok(self.emit(Op::ConvertUToPtr, pointer, vec![value]))
    }

    fn as_integer(&mut self, value: Id, user: Op) -> Result<Id> {
        if self.module.class_of(value) != Some(StorageClass::PhysicalStorageBuffer) {
            return Ok(value);
        }
        if user == Op::Phi {
            return Err(self.refuse("an address of a member, chosen at run time", "choose the address of its block"));
        }
        let long = self.module.scalar(Scalar::U64);
        Ok(self.emit(Op::ConvertPtrToU, long, vec![value]))
    }

    /// The address `element` strides further on.
    fn step(&mut self, address: Id, mut element: Id, stride: Option<u32>) -> Result<Id> {
        let stride = stride.ok_or_else(|| self.invalid("an address that is indexed has no stride"))?;
        let long = self.module.scalar(Scalar::U64);
        if !self.is_wide(element) {
            element = self.emit(Op::SConvert, long, vec![element]);
        }
        let stride = self.module.constant(long, Constant::Scalar(stride.into()));
        let bytes = self.emit(Op::IMul, long, vec![element, stride]);
        Ok(self.emit(Op::IAdd, long, vec![address, bytes]))
    }
}
