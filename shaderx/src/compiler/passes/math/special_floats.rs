//! Finds out whether a shader expects NaNs or infinities, which fast math assumes away.

use super::floats::EXPONENT;
use crate::compiler::ir::{Constant, Inst, Module, Op, Type, ValueId, float_value};
use crate::layout::Scalar;

/// Only an infinity is much further from zero, so comparing with such a number is a test for one.
const NEARLY_INFINITE: f64 = 3e38;

/// Whether it tests for one, in any of the usual ways, or names one.
pub(crate) fn expects_nan_or_infinity(module: &Module) -> bool {
    let producers = module.producers();
    let expects = |inst: &Inst| {
        let is_test = match inst.op {
            Op::IsNan | Op::IsInf => true,
            // These differ from the usual comparisons only for a NaN.
            Op::FUnordEqual
            | Op::FUnordLessThan
            | Op::FUnordLessThanEqual
            | Op::FUnordGreaterThan
            | Op::FUnordGreaterThanEqual => true,
            // `x != x` and `x - x != 0.0`.
            Op::FOrdEqual | Op::FOrdNotEqual | Op::FUnordNotEqual | Op::FSub => {
                let [x, y] = inst.operands();
                look_alike(&|value| producers.get(value), x, y, 0)
            }
            _ => false,
        };
        is_test || inst.args.iter().any(|&operand| is_special(module, inst, operand))
    };
    let mut initializers = module.globals.iter().filter_map(|&id| module.global(id).initializer);
    initializers.any(|value| !module.is_finite(value)) || module.find(expects).is_some()
}

/// Whether an operand is a constant that stands for a NaN or an infinity, as a number or as bits.
fn is_special(module: &Module, user: &Inst, operand: ValueId) -> bool {
    let Some(constant) = module.as_constant(operand) else { return false };
    let (bits, scalar) = match (constant, module.kind(operand)) {
        (&Constant::Scalar(bits), Type::Numeric(scalar, _)) => (bits, scalar),
        (Constant::Composite(parts), Type::Numeric(..)) => {
            return parts.iter().any(|&part| is_special(module, user, part));
        }
        _ => return !module.is_finite(operand),
    };
    let is_comparison = matches!(module.ty(user.ty), Type::Numeric(Scalar::Bool, _));
    match scalar {
        // The exponent's mask, which is also an infinity, and the usual NaN, with either sign.
        Scalar::I32 | Scalar::U32 => bits & 0x7fbf_ffff == EXPONENT,
        _ if scalar.is_float() => {
            let value = float_value(scalar, bits);
            !value.is_finite() || is_comparison && value.abs() >= NEARLY_INFINITE
        }
        _ => false,
    }
}

/// Whether two values are made in the same way, as far as a short look shows.
pub(super) fn look_alike<'i>(
    producer: &dyn Fn(ValueId) -> Option<&'i Inst>,
    x: ValueId,
    y: ValueId,
    depth: u32,
) -> bool {
    if x == y {
        return true;
    }
    let (Some(x), Some(y)) = (producer(x), producer(y)) else { return false };
    depth < 5
        && (x.op, x.callee, &x.literals, x.args.len()) == (y.op, y.callee, &y.literals, y.args.len())
        && x.args.iter().zip(&y.args).all(|(&x, &y)| look_alike(producer, x, y, depth + 1))
}
