//! Functions of floats.

use crate::compiler::ir::{Builder, Inst, Math, Op, ValueId};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

const SIGN: u64 = 0x8000_0000;
pub(super) const EXPONENT: u64 = 0x7f80_0000;
const FRACTION: u64 = 0x007f_ffff;
const FRACTION_BITS: u64 = 23;
/// The biased exponent of numbers from a half up to one.
const HALF_EXPONENT: u64 = 126;

fn bits_of(b: &mut Builder<'_>, value: ValueId) -> ValueId {
    let single = b.resize(value, Scalar::F32);
    b.bitcast(single, Scalar::U32)
}

/// By the bits, since a target may assume that no comparison sees a NaN or an infinity.
pub(super) fn classify(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    let [value] = inst.operands();
    let bits = bits_of(b, value);
    let magnitude = b.binary_with(Op::BitwiseAnd, bits, EXPONENT | FRACTION);
    b.compare_with(if inst.op == Op::IsNan { Op::UGreaterThan } else { Op::IEqual }, magnitude, EXPONENT)
}

/// `x != x` is how a NaN is often tested for, and a target may fold it to false.
pub(super) fn compare_with_itself(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    let [x, y] = inst.operands();
    if !super::special_floats::look_alike(&|value| b.producer(value), x, y, 0) {
        return None;
    }
    // The comparison stays, since two loads of one place may still differ.
    let compared = b.op(inst.op, inst.ty, &[x, y]);
    let is_nan = classify(b, &Inst { op: Op::IsNan, ..inst.clone() });
    if inst.op == Op::FUnordNotEqual {
        return Some(b.binary(Op::LogicalOr, is_nan, compared));
    }
    let is_number = b.not(is_nan);
    Some(b.binary(Op::LogicalAnd, is_number, compared))
}

/// GLSL's `mod`, which has the sign of the divisor.
pub(super) fn floored_remainder(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    let [dividend, divisor] = inst.operands();
    let quotient = b.binary(Op::FDiv, dividend, divisor);
    let whole = b.math(Math::Floor, &[quotient]);
    let covered = b.binary(Op::FMul, divisor, whole);
    b.binary(Op::FSub, dividend, covered)
}

/// `modf` and `frexp`.
pub(super) fn split(b: &mut Builder<'_>, function: Math, inst: &Inst) -> ValueId {
    let [value] = inst.operands();
    if function == Math::ModfStruct {
        let whole = b.math(Math::Trunc, &[value]);
        let fraction = b.binary(Op::FSub, value, whole);
        return b.construct(inst.ty, &[fraction, whole]);
    }
    let bits = bits_of(b, value);
    let biased = b.binary_with(Op::BitwiseAnd, bits, EXPONENT);
    let (is_zero, sign) = (b.compare_with(Op::IEqual, biased, 0), b.binary_with(Op::BitwiseAnd, bits, SIGN));
    let kept = b.binary_with(Op::BitwiseAnd, bits, SIGN | FRACTION);
    let scaled = b.binary_with(Op::BitwiseOr, kept, HALF_EXPONENT << FRACTION_BITS);
    let significand = b.select(is_zero, sign, scaled);
    let significand = b.bitcast(significand, Scalar::F32);
    let shifted = b.binary_with(Op::ShiftRightLogical, biased, FRACTION_BITS);
    let exponent = b.binary_with(Op::ISub, shifted, HALF_EXPONENT);
    let exponent = b.select(is_zero, biased, exponent);
    let exponent = b.bitcast(exponent, Scalar::I32);
    let parts =
        [(significand, 0), (exponent, 1)].map(|(part, index)| b.resize(part, b.numeric(b.element(inst.ty, index)).0));
    b.construct(inst.ty, &parts)
}

/// The targets have these for vectors alone. A second component of zero changes none of them.
pub(super) fn geometry_on_scalars(b: &mut Builder<'_>, function: Math, inst: &Inst) -> ValueId {
    match function {
        Math::Length => b.math(Math::FAbs, &inst.args),
        Math::Normalize => b.math(Math::FSign, &inst.args),
        Math::Distance => {
            let [from, to] = inst.operands();
            let difference = b.binary(Op::FSub, from, to);
            b.math(Math::FAbs, &[difference])
        }
        _ => {
            let (mut args, zero) = (inst.args.clone(), b.zero(inst.ty));
            let vectors = if function == Math::Refract { 2 } else { args.len() };
            for arg in &mut args[..vectors] {
                *arg = b.concatenate(&[*arg, zero]);
            }
            let result = b.math(function, &args);
            b.extract(result, 0)
        }
    }
}

/// A cast between halves and words. Every half is exact as a float.
pub(super) fn regroup_halves(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    let ([value], (to, to_len)) = (inst.operands(), b.shape(inst.result()));
    let (from, from_len) = b.shape(value);
    let (word, pair) = (b.scalar(Scalar::U32), b.vector(Scalar::F32, 2));
    let parts: Vec<ValueId> = if from.size() < to.size() {
        let singles = b.resize(value, Scalar::F32);
        let pack = |index: u32| {
            let halves = b.slice(singles, 2 * index, 2);
            b.math_as(Math::PackHalf2x16, word, &[halves])
        };
        (0..to_len).map(pack).collect_vec()
    } else if from.size() > to.size() {
        let words = b.bitcast(value, Scalar::U32);
        let unpack = |index: u32| {
            let word = b.extract(words, index);
            b.math_as(Math::UnpackHalf2x16, pair, &[word])
        };
        (0..from_len).map(unpack).collect_vec()
    } else {
        return None;
    };
    let whole = b.concatenate(&parts);
    Some(b.resize(whole, to))
}

/// Not every target has derivatives of halves.
pub(super) fn derive_as_single(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    let [value] = inst.operands();
    if b.shape(value).0 != Scalar::F16 {
        return None;
    }
    let single = b.resize(value, Scalar::F32);
    let derivative = b.op(inst.op, b.type_of(single), &[single]);
    Some(b.resize(derivative, Scalar::F16))
}
