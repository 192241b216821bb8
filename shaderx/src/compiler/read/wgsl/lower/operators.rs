//! Operators and conversions.

use naga::{BinaryOperator, Expression, Handle, UnaryOperator};

use super::Lowerer;
use crate::compiler::ir::{Op, Type, TypeId, ValueId};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

/// The opcode for components of type `scalar`.
pub(super) fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    if scalar.is_float() {
        float
    } else if scalar.is_signed() {
        signed
    } else {
        unsigned
    }
}

impl Lowerer<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: Handle<Expression>) -> ValueId {
        let value = self.value(operand);
        let ty = self.b.type_of(value);
        let op = match (operator, self.b.ty(ty)) {
            (UnaryOperator::Negate, Type::Numeric(scalar, _)) if scalar.is_integer() => Op::SNegate,
            (UnaryOperator::Negate, Type::Matrix { .. }) => {
                return self.by_columns(ty, &[value], |this, ty, columns| this.b.op(Op::FNegate, ty, columns));
            }
            (UnaryOperator::Negate, _) => Op::FNegate,
            (UnaryOperator::LogicalNot, _) => Op::LogicalNot,
            (UnaryOperator::BitwiseNot, _) => Op::Not,
        };
        self.b.op(op, ty, &[value])
    }

    /// A matrix of type `ty`, each of whose columns `make` makes from that column of each operand.
    fn by_columns(
        &mut self,
        ty: TypeId,
        operands: &[ValueId],
        make: impl Fn(&mut Self, TypeId, &[ValueId]) -> ValueId,
    ) -> ValueId {
        let column_type = self.b.element(ty, 0);
        let mut columns = Vec::new();
        for index in 0..self.b.part_count(ty).unwrap_or(0) {
            let parts = operands.iter().map(|&operand| self.b.extract(operand, index)).collect_vec();
            columns.push(make(self, column_type, &parts));
        }
        self.b.construct(ty, &columns)
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId, ty: TypeId) -> ValueId {
        if operator == BinaryOperator::Multiply
            && let Some((op, operands)) = self.linear_algebra(left, right)
        {
            return self.b.op(op, ty, &operands);
        }
        if matches!(self.b.ty(ty), Type::Matrix { .. }) {
            return self.by_columns(ty, &[left, right], |this, ty, pair| this.binary(operator, pair[0], pair[1], ty));
        }
        let len = self.b.numeric(ty).1;
        let operands = [left, right].map(|operand| self.with_length(operand, len));
        self.b.op(opcode(operator, self.b.shape(left).0), ty, &operands)
    }

    /// A scalar in each of `len` components, or a vector as it is.
    pub(super) fn with_length(&mut self, value: ValueId, len: u32) -> ValueId {
        if self.b.shape(value).1 == len { value } else { self.b.broadcast(value, len) }
    }

    /// The products that are not taken component by component.
    fn linear_algebra(&self, left: ValueId, right: ValueId) -> Option<(Op, [ValueId; 2])> {
        use Type::{Matrix, Numeric};
        Some(match (self.b.kind(left), self.b.kind(right)) {
            (Matrix { .. }, Matrix { .. }) => (Op::MatrixTimesMatrix, [left, right]),
            (Matrix { .. }, Numeric(_, 1)) => (Op::MatrixTimesScalar, [left, right]),
            (Numeric(_, 1), Matrix { .. }) => (Op::MatrixTimesScalar, [right, left]),
            (Matrix { .. }, Numeric(..)) => (Op::MatrixTimesVector, [left, right]),
            (Numeric(..), Matrix { .. }) => (Op::VectorTimesMatrix, [left, right]),
            (Numeric(scalar, 2..), Numeric(_, 1)) if scalar.is_float() => (Op::VectorTimesScalar, [left, right]),
            (Numeric(scalar, 1), Numeric(_, 2..)) if scalar.is_float() => (Op::VectorTimesScalar, [right, left]),
            _ => return None,
        })
    }

    /// The same number as another type.
    pub(super) fn convert(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        if self.b.type_of(value) == ty {
            return value;
        }
        let Type::Numeric(to, _) = self.b.ty(ty) else {
            return self.by_columns(ty, &[value], |this, ty, column| this.convert(column[0], ty));
        };
        let from = self.b.shape(value).0;
        if to == Scalar::Bool {
            return self.b.compare_with(opcode(BinaryOperator::NotEqual, from), value, 0);
        }
        if from == Scalar::Bool {
            let one = if to.is_float() { self.b.float(ty, 1.0) } else { self.b.splat(ty, 1) };
            let zero = self.b.zero(ty);
            return self.b.select(value, one, zero);
        }
        match (from.is_float(), to.is_float()) {
            (true, true) | (false, false) => self.b.resize(value, to),
            (true, false) => self.b.op(if to.is_signed() { Op::ConvertFToS } else { Op::ConvertFToU }, ty, &[value]),
            (false, true) => self.b.op(if from.is_signed() { Op::ConvertSToF } else { Op::ConvertUToF }, ty, &[value]),
        }
    }
}

fn opcode(operator: BinaryOperator, scalar: Scalar) -> Op {
    use Op::*;
    let is_bool = scalar == Scalar::Bool;
    match operator {
        BinaryOperator::Add => by_kind(scalar, FAdd, IAdd, IAdd),
        BinaryOperator::Subtract => by_kind(scalar, FSub, ISub, ISub),
        BinaryOperator::Multiply => by_kind(scalar, FMul, IMul, IMul),
        BinaryOperator::Divide => by_kind(scalar, FDiv, SDiv, UDiv),
        BinaryOperator::Modulo => by_kind(scalar, FRem, SRem, UMod),
        BinaryOperator::Equal if is_bool => LogicalEqual,
        BinaryOperator::Equal => by_kind(scalar, FOrdEqual, IEqual, IEqual),
        BinaryOperator::NotEqual if is_bool => LogicalNotEqual,
        // It is the opposite of `==`, so a NaN differs from everything.
        BinaryOperator::NotEqual => by_kind(scalar, FUnordNotEqual, INotEqual, INotEqual),
        BinaryOperator::Less => by_kind(scalar, FOrdLessThan, SLessThan, ULessThan),
        BinaryOperator::LessEqual => by_kind(scalar, FOrdLessThanEqual, SLessThanEqual, ULessThanEqual),
        BinaryOperator::Greater => by_kind(scalar, FOrdGreaterThan, SGreaterThan, UGreaterThan),
        BinaryOperator::GreaterEqual => by_kind(scalar, FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual),
        BinaryOperator::And if is_bool => LogicalAnd,
        BinaryOperator::And => BitwiseAnd,
        BinaryOperator::InclusiveOr if is_bool => LogicalOr,
        BinaryOperator::InclusiveOr => BitwiseOr,
        BinaryOperator::ExclusiveOr if is_bool => LogicalNotEqual,
        BinaryOperator::ExclusiveOr => BitwiseXor,
        BinaryOperator::LogicalAnd => LogicalAnd,
        BinaryOperator::LogicalOr => LogicalOr,
        BinaryOperator::ShiftLeft => ShiftLeftLogical,
        BinaryOperator::ShiftRight if scalar.is_signed() => ShiftRightArithmetic,
        BinaryOperator::ShiftRight => ShiftRightLogical,
    }
}
