//! Operations across a subgroup or a quad.

use naga::{BallotFindBitOrder, CollectiveOperation, Expression, GatherMode, Handle, SubgroupOperation};
use rspirv::spirv::Scope;

use super::Lowerer;
use super::operators::by_kind;
use crate::compiler::ir::{GroupOperation, Op, ValueId};
use crate::layout::Scalar;

type Operand = Handle<Expression>;

impl Lowerer<'_> {
    fn across_subgroup(&mut self, op: Op, operands: &[ValueId], operation: Option<GroupOperation>, result: Operand) {
        let (scope, ty) = (self.b.uint(Scope::Subgroup as u32), self.type_of(result));
        let literals = operation.map(|operation| operation as u32);
        let value = self.b.emit(op, ty, &[&[scope], operands].concat(), literals.as_slice());
        self.define(result, value);
    }

    pub(super) fn ballot(&mut self, predicate: Option<Operand>, result: Operand) {
        let boolean = self.b.scalar(Scalar::Bool);
        let predicate = match predicate {
            Some(predicate) => self.value(predicate),
            None => self.b.splat(boolean, 1),
        };
        self.across_subgroup(Op::GroupNonUniformBallot, &[predicate], None, result);
    }

    pub(super) fn find_bit(&mut self, order: BallotFindBitOrder, ballot: Operand, result: Operand) {
        let op = match order {
            BallotFindBitOrder::Lsb => Op::GroupNonUniformBallotFindLSB,
            BallotFindBitOrder::Msb => Op::GroupNonUniformBallotFindMSB,
        };
        let ballot = self.value(ballot);
        self.across_subgroup(op, &[ballot], None, result);
    }

    pub(super) fn gather(&mut self, mode: GatherMode, argument: Operand, result: Operand) {
        let value = self.value(argument);
        let (op, lane) = match mode {
            GatherMode::BroadcastFirst => {
                return self.across_subgroup(Op::GroupNonUniformBroadcastFirst, &[value], None, result);
            }
            GatherMode::Broadcast(lane) => (Op::GroupNonUniformBroadcast, self.value(lane)),
            GatherMode::Shuffle(lane) => (Op::GroupNonUniformShuffle, self.value(lane)),
            GatherMode::ShuffleDown(delta) => (Op::GroupNonUniformShuffleDown, self.value(delta)),
            GatherMode::ShuffleUp(delta) => (Op::GroupNonUniformShuffleUp, self.value(delta)),
            GatherMode::ShuffleXor(mask) => (Op::GroupNonUniformShuffleXor, self.value(mask)),
            GatherMode::QuadBroadcast(lane) => (Op::GroupNonUniformQuadBroadcast, self.value(lane)),
            // naga numbers the directions as SPIR-V does.
            GatherMode::QuadSwap(direction) => (Op::GroupNonUniformQuadSwap, self.b.uint(direction as u32)),
        };
        let lane = self.b.bitcast(lane, Scalar::U32);
        self.across_subgroup(op, &[value, lane], None, result);
    }

    pub(super) fn collective(
        &mut self,
        operation: SubgroupOperation,
        collective: CollectiveOperation,
        argument: Operand,
        result: Operand,
    ) {
        use Op::*;
        let value = self.value(argument);
        let scalar = self.b.shape(value).0;
        let op = match operation {
            SubgroupOperation::All => return self.across_subgroup(GroupNonUniformAll, &[value], None, result),
            SubgroupOperation::Any => return self.across_subgroup(GroupNonUniformAny, &[value], None, result),
            SubgroupOperation::Add => by_kind(scalar, GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd),
            SubgroupOperation::Mul => by_kind(scalar, GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul),
            SubgroupOperation::Min => by_kind(scalar, GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin),
            SubgroupOperation::Max => by_kind(scalar, GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax),
            SubgroupOperation::And if scalar == Scalar::Bool => GroupNonUniformLogicalAnd,
            SubgroupOperation::And => GroupNonUniformBitwiseAnd,
            SubgroupOperation::Or if scalar == Scalar::Bool => GroupNonUniformLogicalOr,
            SubgroupOperation::Or => GroupNonUniformBitwiseOr,
            SubgroupOperation::Xor if scalar == Scalar::Bool => GroupNonUniformLogicalXor,
            SubgroupOperation::Xor => GroupNonUniformBitwiseXor,
        };
        let scan = match collective {
            CollectiveOperation::Reduce => GroupOperation::Reduce,
            CollectiveOperation::InclusiveScan => GroupOperation::InclusiveScan,
            CollectiveOperation::ExclusiveScan => GroupOperation::ExclusiveScan,
        };
        self.across_subgroup(op, &[value], Some(scan), result);
    }
}
