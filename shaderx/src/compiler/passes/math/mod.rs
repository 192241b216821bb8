//! Builds the functions that a target lacks from those that it has.
//!
//! ```text
//! before: r = mod(x, y);
//! after:  r = x - y * floor(x / y);
//! ```

mod floats;
mod integer_functions;
mod integers;
mod matrices;
mod special_floats;

use rustc_hash::FxHashMap;

pub(crate) use self::special_floats::expects_nan_or_infinity;
use super::Result;
use crate::compiler::ir::{Builder, Inst, Math, Module, Op, Rewrite, ValueId, View};

/// Which of the functions that differ between targets this one has.
pub(crate) struct Config {
    /// `radians` and `degrees`.
    pub has_angle_conversions: bool,
    pub has_integer_sign: bool,
    /// A remainder that is defined for negative operands, and has the sign of the dividend.
    pub has_signed_remainder: bool,
    /// A cast between two halves and one word.
    pub has_bitcast_between_widths: bool,
}

pub(crate) fn run(module: &mut Module, config: &Config) -> Result {
    let mut inverses = FxHashMap::default();
    module.rewrite(|b, inst| {
        let lowered = match inst.op {
            Op::ExtInst if inst.math() == Some(Math::MatrixInverse) => {
                let function = *inverses.entry(inst.ty).or_insert_with(|| matrices::inverse_function(b, inst.ty));
                Some(b.call(function, inst.ty, &inst.args))
            }
            Op::ExtInst => inst.math().and_then(|function| standard_function(b, config, function, inst)),
            Op::OuterProduct => Some(matrices::outer_product(b, inst)),
            Op::IsNan | Op::IsInf => Some(floats::classify(b, inst)),
            Op::FOrdEqual | Op::FUnordNotEqual => floats::compare_with_itself(b, inst),
            Op::FMod => Some(floats::floored_remainder(b, inst)),
            Op::Bitcast if !config.has_bitcast_between_widths => floats::regroup_halves(b, inst),
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => Some(integers::extended(b, inst)),
            Op::SDot | Op::UDot | Op::SUDot => Some(integers::dot(b, inst)),
            Op::SRem if config.has_signed_remainder => None,
            Op::SMod | Op::SRem => Some(integers::remainder(b, config, inst)),
            Op::CompositeExtract => part_of_construct(b, inst),
            _ if inst.is_integer_function() => Some(integer_functions::lower(b, inst)),
            _ if inst.takes_derivatives() && inst.image().is_none() => floats::derive_as_single(b, inst),
            _ => None,
        };
        Ok(lowered.map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

/// The functions with two results become a struct of both, which need not be built to be taken apart.
fn part_of_construct(b: &mut Builder<'_>, extract: &Inst) -> Option<ValueId> {
    let View::Extract { composite, path: &[index] } = extract.view() else { return None };
    if b.producer(composite)?.op == Op::CompositeConstruct { Some(b.extract(composite, index)) } else { None }
}

fn standard_function(b: &mut Builder<'_>, config: &Config, function: Math, inst: &Inst) -> Option<ValueId> {
    use Math::*;
    let [value] = inst.operands();
    match function {
        ModfStruct | FrexpStruct => Some(floats::split(b, function, inst)),
        Length | Distance | Normalize | Reflect | Refract | FaceForward if b.shape(value).1 == 1 => {
            Some(floats::geometry_on_scalars(b, function, inst))
        }
        Radians | Degrees if !config.has_angle_conversions => {
            let factor = b.float(inst.ty, if function == Radians { 1_f64.to_radians() } else { 1_f64.to_degrees() });
            Some(b.binary(Op::FMul, value, factor))
        }
        SSign if !config.has_integer_sign => {
            let (low, high) = (b.splat(inst.ty, u64::MAX), b.splat(inst.ty, 1));
            Some(b.math_as(SClamp, inst.ty, &[value, low, high]))
        }
        _ => None,
    }
}
