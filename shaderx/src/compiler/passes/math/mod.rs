//! Builds the functions that a target lacks from those that it has.

mod floats;
mod integers;
mod matrices;

use rustc_hash::FxHashMap;

use super::{Context, Result};
use crate::compiler::ir::{Builder, Id, Inst, Math, Module, Op, Rewrite};

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let mut inverses = FxHashMap::default();
    module.rewrite(|b, inst| {
        let lowered = match inst.op {
            Op::ExtInst if inst.math() == Some(Math::MatrixInverse) => {
                let function = *inverses.entry(inst.ty).or_insert_with(|| matrices::inverse_function(b, inst.ty));
                Some(b.op(Op::FunctionCall, inst.ty, &[function, inst.args[0]]))
            }
            Op::ExtInst => inst.math().and_then(|function| standard_function(b, context, function, inst)),
            Op::OuterProduct => Some(matrices::outer_product(b, inst)),
            Op::IsNan | Op::IsInf => Some(floats::classify(b, inst)),
            Op::FMod => Some(floats::floored_remainder(b, inst)),
            Op::Bitcast if context.is_wgsl() => floats::regroup_halves(b, inst),
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => Some(integers::extended(b, inst)),
            Op::SDot | Op::UDot | Op::SUDot => Some(integers::dot(b, inst)),
            _ if inst.takes_derivatives() && !b.is_reference(inst.args[0]) => floats::derive_as_single(b, inst),
            Op::SMod | Op::SRem => integers::remainder(b, context, inst),
            Op::CompositeExtract
                if inst.literals.len() == 1
                    && b.producer(inst.args[0]).is_some_and(|whole| whole.op == Op::CompositeConstruct) =>
            {
                Some(b.extract(inst.args[0], inst.literals[0]))
            }
            _ => None,
        };
        Ok(lowered.map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

fn standard_function(b: &mut Builder<'_>, context: &Context<'_>, function: Math, inst: &Inst) -> Option<Id> {
    use Math::*;
    match function {
        ModfStruct | FrexpStruct => Some(floats::split(b, function, inst)),
        Length | Distance | Normalize | Reflect | Refract | FaceForward if b.shape(inst.args[0]).1 == 1 => {
            Some(floats::geometry_on_scalars(b, function, inst))
        }
        Radians | Degrees if !context.is_wgsl() => {
            let factor = b.float(inst.ty, if function == Radians { 1_f64.to_radians() } else { 1_f64.to_degrees() });
            Some(b.binary(Op::FMul, inst.args[0], factor))
        }
        SSign if !context.is_wgsl() => {
            let (low, high) = (b.splat(inst.ty, u64::MAX), b.splat(inst.ty, 1));
            Some(b.emit(Op::ExtInst, inst.ty, vec![inst.args[0], low, high], vec![SClamp as u32]))
        }
        _ => None,
    }
}
