//! Keeps WGSL from evaluating what it would reject.
//!
//! A shader is invalid if a constant operand makes an operation overflow or be undefined, even in
//! code that never runs. Such an operand goes through a variable.

use super::Printer;
use crate::compiler::ir::{Inst, Math, Module, Op, Type, ValueId, float_value, sign_extend};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

pub(super) const MAX_SUBGROUP_SIZE: u32 = 128;

pub(super) fn operand_to_hide(p: &Printer<'_>, inst: &Inst) -> Option<ValueId> {
    use Op::*;
    let (module, args) = (p.module, &*inst.args);
    if !args.iter().any(|&arg| p.is_const(arg)) {
        return None;
    }
    let are_all_constant = args.iter().all(|&arg| p.is_const(arg));
    let unsafe_operand = match (inst.op, inst.math(), args) {
        // naga folds these when it creates a pipeline, and then panics on some of what it has folded.
        (CompositeConstruct | Select, ..) if are_all_constant => {
            return args.iter().copied().find(|&arg| module.is_local(arg) || module.is_specializable(arg));
        }
        (CompositeConstruct | CompositeExtract | VectorShuffle | VectorExtractDynamic | Select, ..) => return None,
        (
            GroupNonUniformShuffle
            | GroupNonUniformShuffleXor
            | GroupNonUniformShuffleUp
            | GroupNonUniformShuffleDown
            | GroupNonUniformBroadcast,
            _,
            &[_, _, lane],
        ) => unless_safe(p, lane, |lane| lane < f64::from(MAX_SUBGROUP_SIZE)),
        _ if matches!(module.ty(inst.ty), Type::Numeric(Scalar::Bool, 1)) => return None,
        (SDiv | UDiv | SRem | UMod, _, &[_, divisor]) => unless_safe(p, divisor, |divisor| divisor != 0.0),
        (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, _, &[_, amount]) => {
            unless_safe(p, amount, |amount| amount < 32.0)
        }
        (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, _, &[.., offset, count]) => {
            unless_safe_pair(p, offset, count, |offset, count| offset + count <= 32.0)
        }
        (_, Some(Math::FClamp | Math::NClamp | Math::SClamp | Math::UClamp), &[_, low, high]) => {
            unless_safe_pair(p, low, high, |low, high| low <= high)
        }
        (_, Some(Math::SmoothStep), &[low, high, _]) => unless_safe_pair(p, low, high, |low, high| low < high),
        (_, Some(Math::Ldexp), &[_, exponent]) => unless_safe(p, exponent, |exponent| exponent <= 16.0),
        _ => None,
    };
    // Any operation on constants alone may overflow.
    if unsafe_operand.is_none() && are_all_constant && !inst.is_subgroup() {
        args.first().copied()
    } else {
        unsafe_operand
    }
}

/// The operand, if it is constant and not known to be safe.
fn unless_safe(p: &Printer<'_>, operand: ValueId, is_safe: fn(f64) -> bool) -> Option<ValueId> {
    let is_known_safe = || numbers(p.module, operand).is_some_and(|all| all.into_iter().all(is_safe));
    if p.is_const(operand) && !is_known_safe() { Some(operand) } else { None }
}

/// The first operand, if both are constant and not known to be safe together.
fn unless_safe_pair(p: &Printer<'_>, a: ValueId, b: ValueId, is_safe: fn(f64, f64) -> bool) -> Option<ValueId> {
    if !p.is_const(a) || !p.is_const(b) {
        return None;
    }
    match (numbers(p.module, a), numbers(p.module, b)) {
        (Some(first), Some(second)) if first.iter().zip(&second).all(|(&a, &b)| is_safe(a, b)) => None,
        _ => Some(a),
    }
}

/// The components of a plain constant.
fn numbers(module: &Module, constant: ValueId) -> Option<Vec<f64>> {
    let (components, scalar) = (module.components(constant)?, module.shape(constant).0);
    let number = |bits: u64| {
        if scalar.is_float() {
            float_value(scalar, bits)
        } else if scalar.is_signed() {
            sign_extend(bits, scalar) as f64
        } else {
            bits as f64
        }
    };
    Some(components.into_iter().map(number).collect_vec())
}
