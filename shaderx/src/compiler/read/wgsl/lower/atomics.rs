//! Atomic operations and barriers.

use naga::{AtomicFunction, Barrier, Expression, Handle};
use rspirv::spirv::{MemorySemantics, Scope};

use super::Lowerer;
use super::operators::by_kind;
use crate::compiler::ir::{Op, StorageClass, ValueId};

impl Lowerer<'_> {
    /// The first operands of an atomic operation. Those of WGSL order no other access.
    fn relaxed(&mut self, pointer: ValueId) -> [ValueId; 3] {
        let is_workgroup = self.b.class_of(pointer) == Some(StorageClass::Workgroup);
        let scope = if is_workgroup { Scope::Workgroup } else { Scope::Device };
        [pointer, self.b.uint(scope as u32), self.b.uint(MemorySemantics::empty().bits())]
    }

    pub(super) fn atomic_load(&mut self, pointer: ValueId) -> ValueId {
        let operands = self.relaxed(pointer);
        self.b.op(Op::AtomicLoad, self.b.pointee(pointer), &operands)
    }

    pub(super) fn atomic_store(&mut self, pointer: ValueId, value: ValueId) {
        let [pointer, scope, order] = self.relaxed(pointer);
        self.b.statement(Op::AtomicStore, &[pointer, scope, order, value]);
    }

    pub(super) fn atomic(
        &mut self,
        pointer: Handle<Expression>,
        function: AtomicFunction,
        operand: Handle<Expression>,
        result: Option<Handle<Expression>>,
    ) {
        let pointer = self.pointer(pointer);
        let mut value = self.read_modify_write(pointer, function, operand);
        let Some(result) = result else { return };
        if let AtomicFunction::Exchange { compare: Some(expected) } = function {
            let (expected, ty) = (self.value(expected), self.type_of(result));
            let exchanged = self.b.compare(Op::IEqual, value, expected);
            value = self.b.construct(ty, &[value, exchanged]);
        }
        self.define(result, value);
    }

    /// Returns the value that was there before.
    pub(super) fn read_modify_write(
        &mut self,
        pointer: ValueId,
        function: AtomicFunction,
        operand: Handle<Expression>,
    ) -> ValueId {
        let [pointer, scope, order] = self.relaxed(pointer);
        let mut operand = self.value(operand);
        let (ty, scalar) = (self.b.type_of(operand), self.b.shape(operand).0);
        let op = match function {
            AtomicFunction::Add => by_kind(scalar, Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd),
            AtomicFunction::Subtract if scalar.is_float() => {
                operand = self.b.op(Op::FNegate, ty, &[operand]);
                Op::AtomicFAddEXT
            }
            AtomicFunction::Subtract => Op::AtomicISub,
            AtomicFunction::And => Op::AtomicAnd,
            AtomicFunction::InclusiveOr => Op::AtomicOr,
            AtomicFunction::ExclusiveOr => Op::AtomicXor,
            AtomicFunction::Min => by_kind(scalar, Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin),
            AtomicFunction::Max => by_kind(scalar, Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax),
            AtomicFunction::Exchange { compare: None } => Op::AtomicExchange,
            AtomicFunction::Exchange { compare: Some(expected) } => {
                let expected = self.value(expected);
                return self.b.op(Op::AtomicCompareExchange, ty, &[pointer, scope, order, order, operand, expected]);
            }
        };
        self.b.op(op, ty, &[pointer, scope, order, operand])
    }

    /// Whose memory accesses a barrier orders, and which memory.
    fn ordering(&mut self, barrier: Barrier) -> [ValueId; 2] {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        semantics.set(MemorySemantics::UNIFORM_MEMORY, barrier.contains(Barrier::STORAGE));
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, barrier.intersects(Barrier::WORK_GROUP | Barrier::SUB_GROUP));
        semantics.set(MemorySemantics::IMAGE_MEMORY, barrier.contains(Barrier::TEXTURE));
        let scope = if barrier == Barrier::SUB_GROUP { Scope::Subgroup } else { Scope::Workgroup };
        [self.b.uint(scope as u32), self.b.uint(semantics.bits())]
    }

    pub(super) fn control_barrier(&mut self, barrier: Barrier) {
        let [scope, semantics] = self.ordering(barrier);
        self.b.statement(Op::ControlBarrier, &[scope, scope, semantics]);
    }

    pub(super) fn memory_barrier(&mut self, barrier: Barrier) {
        let operands = self.ordering(barrier);
        self.b.statement(Op::MemoryBarrier, &operands);
    }

    pub(super) fn workgroup_uniform_load(&mut self, pointer: Handle<Expression>, result: Handle<Expression>) {
        self.control_barrier(Barrier::WORK_GROUP);
        let value = self.load(pointer);
        self.control_barrier(Barrier::WORK_GROUP);
        self.define(result, value);
    }
}
