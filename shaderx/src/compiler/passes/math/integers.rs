//! Functions of integers.

use super::Config;
use crate::compiler::ir::{Builder, Inst, Op, ValueId, sign_extend};

fn operands(b: &mut Builder<'_>, inst: &Inst, signed: bool) -> [ValueId; 2] {
    let [x, y] = inst.operands();
    let scalar = b.shape(x).0.to_integer(signed);
    [b.bitcast(x, scalar), b.bitcast(y, scalar)]
}

/// `OpSRem` has the sign of the dividend, and `OpSMod` that of the divisor.
pub(super) fn remainder(b: &mut Builder<'_>, config: &Config, inst: &Inst) -> ValueId {
    let [x, y] = operands(b, inst, true);
    // A positive constant, which most divisors are.
    let divisor = b.bits(y).filter(|&bits| sign_extend(bits, b.shape(y).0) > 0);
    if let (Op::SMod, Some(power)) = (inst.op, divisor.filter(|bits| bits.is_power_of_two())) {
        let ty = b.type_of(x);
        let mask = b.splat(ty, power - 1);
        let rest = b.binary(Op::BitwiseAnd, x, mask);
        return b.bitcast(rest, b.shape(inst.result()).0);
    }
    let mut rest = if config.has_signed_remainder {
        b.binary(Op::SRem, x, y)
    } else {
        let quotient = b.binary(Op::SDiv, x, y);
        let covered = b.binary(Op::IMul, quotient, y);
        b.binary(Op::ISub, x, covered)
    };
    if inst.op == Op::SMod {
        let wraps = if divisor.is_some() {
            b.compare_with(Op::SLessThan, rest, 0)
        } else {
            let signs = b.binary(Op::BitwiseXor, rest, y);
            let (differ, is_left) = (b.compare_with(Op::SLessThan, signs, 0), b.compare_with(Op::INotEqual, rest, 0));
            b.binary(Op::LogicalAnd, differ, is_left)
        };
        let wrapped = b.binary(Op::IAdd, rest, y);
        rest = b.select(wraps, wrapped, rest);
    }
    b.bitcast(rest, b.shape(inst.result()).0)
}

/// The dot product of two vectors, or of the bytes of two words.
pub(super) fn dot(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    let [left, right] = inst.operands();
    let (result, len) = (b.shape(inst.result()).0, b.shape(left).1);
    let component = |b: &mut Builder<'_>, value: ValueId, signed: bool, index: u32| {
        let value = b.bitcast(value, b.shape(value).0.to_integer(signed));
        let part = if len > 1 {
            b.extract(value, index)
        } else {
            let operands = [value, b.uint(8 * index), b.uint(8)];
            b.op(if signed { Op::BitFieldSExtract } else { Op::BitFieldUExtract }, b.type_of(value), &operands)
        };
        b.resize(part, result)
    };
    let mut sum = None;
    for index in 0..if len > 1 { len } else { 4 } {
        let x = component(b, left, inst.op != Op::UDot, index);
        let y = component(b, right, inst.op == Op::SDot, index);
        let product = b.binary(Op::IMul, x, y);
        sum = Some(sum.map_or(product, |sum| b.binary(Op::IAdd, sum, product)));
    }
    sum.expect("there are components")
}

/// Additions, subtractions and multiplications that also give what does not fit.
pub(super) fn extended(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    let [x, y] = operands(b, inst, false);
    let ty = b.type_of(x);
    let (one, zero) = (b.splat(ty, 1), b.splat(ty, 0));
    let parts = match inst.op {
        Op::IAddCarry => {
            let sum = b.binary(Op::IAdd, x, y);
            let carried = b.compare(Op::ULessThan, sum, x);
            [sum, b.select(carried, one, zero)]
        }
        Op::ISubBorrow => {
            let borrowed = b.compare(Op::ULessThan, x, y);
            [b.binary(Op::ISub, x, y), b.select(borrowed, one, zero)]
        }
        _ => {
            let mut high = high_product(b, x, y);
            // Read as unsigned, a negative factor is too large by one whole word.
            for (factor, other) in [(x, y), (y, x)].into_iter().filter(|_| inst.op == Op::SMulExtended) {
                let is_negative = b.compare_with(Op::SLessThan, factor, 0);
                let excess = b.select(is_negative, other, zero);
                high = b.binary(Op::ISub, high, excess);
            }
            [b.binary(Op::IMul, x, y), high]
        }
    };
    let scalar = b.numeric(b.element(inst.ty, 0)).0;
    let parts = parts.map(|part| b.bitcast(part, scalar));
    b.construct(inst.ty, &parts)
}

/// Long multiplication on half words.
fn high_product(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let half = u64::from(4 * b.shape(x).0.size());
    let low = |b: &mut Builder<'_>, value: ValueId| b.binary_with(Op::BitwiseAnd, value, (1 << half) - 1);
    let high = |b: &mut Builder<'_>, value: ValueId| b.binary_with(Op::ShiftRightLogical, value, half);
    let multiply_add = |b: &mut Builder<'_>, x: ValueId, y: ValueId, carry: ValueId| {
        let product = b.binary(Op::IMul, x, y);
        b.binary(Op::IAdd, product, carry)
    };
    let (x_low, x_high, y_low, y_high) = (low(b, x), high(b, x), low(b, y), high(b, y));
    let lowest = b.binary(Op::IMul, x_low, y_low);
    let carry = high(b, lowest);
    let first = multiply_add(b, x_high, y_low, carry);
    let (first_low, first_high) = (low(b, first), high(b, first));
    let second = multiply_add(b, x_low, y_high, first_low);
    let (top, second_high) = (multiply_add(b, x_high, y_high, first_high), high(b, second));
    b.binary(Op::IAdd, top, second_high)
}
