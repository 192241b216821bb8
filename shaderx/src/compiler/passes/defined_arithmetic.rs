//! Gives the results that WGSL defines to operations that SPIR-V or Metal leave undefined.
//!
//! ```text
//! before: q = a / b;
//! after:  q = a / (b == 0 ? 1 : b);
//! ```
//!
//! Operands that are constants in the safe range get no check.

use super::Result;
use crate::compiler::input::Facts;
use crate::compiler::ir::{
    Builder, ImageOp, Inst, Math, Module, Op, Rewrite, ValueId, float_value, sign_extend, truncate,
};
use crate::layout::Scalar;

/// What a sample's bias is clamped to.
const BIAS_RANGE: [f64; 2] = [-16.0, 15.99];

pub(super) fn run(module: &mut Module, facts: &Facts) -> Result {
    if !facts.has_wgsl_guarantees {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let defined = match inst.op {
            Op::SDiv | Op::UDiv | Op::SRem | Op::UMod => divide(b, inst),
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => shift(b, inst),
            Op::ConvertFToS | Op::ConvertFToU => Some(saturate(b, inst)),
            Op::BitFieldSExtract | Op::BitFieldUExtract => {
                let [value, offset, count] = inst.operands();
                let [offset, count] = bit_range(b, value, offset, count);
                Some(b.op(inst.op, b.type_of(value), &[value, offset, count]))
            }
            Op::BitFieldInsert => {
                let [value, inserted, offset, count] = inst.operands();
                let [offset, count] = bit_range(b, value, offset, count);
                Some(b.op(inst.op, b.type_of(value), &[value, inserted, offset, count]))
            }
            Op::ImageSampleImplicitLod => clamp_bias(b, inst),
            Op::ExtInst => standard_function(b, inst),
            _ => None,
        };
        Ok(defined.map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

fn standard_function(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    match inst.math()? {
        Math::FClamp => clamp(b, inst, Math::FMin, Math::FMax),
        Math::SClamp => clamp(b, inst, Math::SMin, Math::SMax),
        Math::UClamp => clamp(b, inst, Math::UMin, Math::UMax),
        Math::SmoothStep => smooth_step(b, inst),
        // The lowest integer is its own absolute value.
        Math::SAbs => {
            let [value] = inst.operands();
            let negated = b.op(Op::SNegate, b.type_of(value), &[value]);
            Some(b.math(Math::SMax, &[value, negated]))
        }
        _ => None,
    }
}

/// Whether a value is a constant whose every component passes `test`.
fn is_constant_where(b: &Builder<'_>, value: ValueId, test: impl Fn(u64) -> bool) -> bool {
    b.components(value).is_some_and(|components| components.into_iter().all(test))
}

/// Whether two values are constants, with each component of the first below that of the second.
fn is_ascending(b: &Builder<'_>, low: ValueId, high: ValueId) -> bool {
    let (Some(lows), Some(highs)) = (b.components(low), b.components(high)) else { return false };
    let scalar = b.shape(low).0;
    lows.into_iter().zip(highs).all(|(low, high)| match scalar {
        _ if scalar.is_float() => float_value(scalar, low) < float_value(scalar, high),
        _ if scalar.is_signed() => sign_extend(low, scalar) < sign_extend(high, scalar),
        _ => low < high,
    })
}

/// Divides by one where the divisor is zero or the quotient would overflow.
fn divide(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    let [dividend, divisor] = inst.operands();
    let (ty, scalar) = (b.type_of(divisor), b.shape(divisor).0);
    let is_signed = matches!(inst.op, Op::SDiv | Op::SRem);
    let minus_one = truncate(u64::MAX, scalar);
    if is_constant_where(b, divisor, |bits| bits != 0 && !(is_signed && bits == minus_one)) {
        return None;
    }
    let one = b.splat(ty, 1);
    let safe = if is_signed {
        let is_lowest = b.compare_with(Op::IEqual, dividend, 1 << (8 * scalar.size() - 1));
        let is_minus_one = b.compare_with(Op::IEqual, divisor, minus_one);
        let overflows = b.binary(Op::LogicalAnd, is_lowest, is_minus_one);
        let is_zero = b.compare_with(Op::IEqual, divisor, 0);
        let is_undefined = b.binary(Op::LogicalOr, is_zero, overflows);
        b.select(is_undefined, one, divisor)
    } else {
        b.math(Math::UMax, &[divisor, one])
    };
    Some(b.binary(inst.op, dividend, safe))
}

/// The amount counts modulo the width.
fn shift(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    let [value, amount] = inst.operands();
    let width = u64::from(8 * b.shape(value).0.size());
    if is_constant_where(b, amount, |bits| bits < width) {
        return None;
    }
    let amount = b.binary_with(Op::BitwiseAnd, amount, width - 1);
    Some(b.binary(inst.op, value, amount))
}

/// A float that is out of range gives the nearest integer that is also a float of its type.
fn saturate(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    let [value] = inst.operands();
    let (from, to) = (b.shape(value).0, b.shape(inst.result()).0);
    let (precision, largest) = match from {
        Scalar::F16 => (11, 65504.0),
        Scalar::F32 => (f32::MANTISSA_DIGITS, f32::MAX.into()),
        _ => (f64::MANTISSA_DIGITS, f64::MAX),
    };
    let bits = 8 * to.size() - u32::from(to.is_signed());
    let end = 1_u128 << bits;
    let highest = ((end - (1 << bits.saturating_sub(precision))) as f64).min(largest);
    let lowest = if to.is_signed() { -(end as f64).min(largest) } else { 0.0 };
    let ty = b.type_of(value);
    let (lowest, highest) = (b.float(ty, lowest), b.float(ty, highest));
    let clamped = b.math(Math::FClamp, &[value, lowest, highest]);
    b.op(inst.op, b.type_of(inst.result()), &[clamped])
}

/// The part of a range of bits that lies within `value`.
fn bit_range(b: &mut Builder<'_>, value: ValueId, offset: ValueId, count: ValueId) -> [ValueId; 2] {
    let width = 8 * b.shape(value).0.size();
    let (offset, room) = match (b.index(offset), b.index(count)) {
        (Some(offset), Some(count)) => {
            let offset = offset.min(width);
            return [b.uint(offset), b.uint(count.min(width - offset))];
        }
        (Some(offset), None) => (b.uint(offset.min(width)), b.uint(width - offset.min(width))),
        (None, _) => {
            let width = b.uint(width);
            let offset = b.math(Math::UMin, &[offset, width]);
            (offset, b.binary(Op::ISub, width, offset))
        }
    };
    [offset, b.math(Math::UMin, &[count, room])]
}

/// With its limits the wrong way round, `clamp` gives the upper one.
fn clamp(b: &mut Builder<'_>, inst: &Inst, min: Math, max: Math) -> Option<ValueId> {
    let [value, low, high] = inst.operands();
    if is_ascending(b, low, high) {
        return None;
    }
    let raised = b.math(max, &[value, low]);
    Some(b.math(min, &[raised, high]))
}

/// The formula also holds for a first edge above the second.
fn smooth_step(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    let [first_edge, second_edge, x] = inst.operands();
    if is_ascending(b, first_edge, second_edge) {
        return None;
    }
    let ty = b.type_of(x);
    let [zero, one, two, three] = [0.0, 1.0, 2.0, 3.0].map(|number| b.float(ty, number));
    let (distance, width) = (b.binary(Op::FSub, x, first_edge), b.binary(Op::FSub, second_edge, first_edge));
    let ratio = b.binary(Op::FDiv, distance, width);
    let t = b.math(Math::FClamp, &[ratio, zero, one]);
    let (square, twice) = (b.binary(Op::FMul, t, t), b.binary(Op::FMul, two, t));
    let rest = b.binary(Op::FSub, three, twice);
    Some(b.binary(Op::FMul, square, rest))
}

fn clamp_bias(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    let mut op = ImageOp::decode(inst)?;
    let bias = op.bias?;
    if is_constant_where(b, bias, |bits| (BIAS_RANGE[0]..=BIAS_RANGE[1]).contains(&float_value(Scalar::F32, bits))) {
        return None;
    }
    let ty = b.type_of(bias);
    let [low, high] = BIAS_RANGE.map(|limit| b.float(ty, limit));
    op.bias = Some(b.math(Math::FClamp, &[bias, low, high]));
    let (operands, literals) = op.encode();
    Some(b.emit(op.op, b.type_of(inst.result()), &operands, &literals))
}
