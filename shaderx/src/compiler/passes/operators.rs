//! Makes operators mean in a typed language what they mean in SPIR-V, which takes signedness from
//! the opcode and not from the operands.
//!
//! ```text
//! before: OpSDiv(a: u32, b: u32) -> u32
//! after:  u32(i32(a) / i32(b))
//! ```
//!
//! It also spells out unordered comparisons, inserts into composites, and selects of composites.

use super::Result;
use crate::compiler::ir::{Builder, Inst, Math, Module, Op, Rewrite, Type, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

pub(crate) struct Config {
    /// Otherwise signed integers are added, subtracted, multiplied and shifted as unsigned ones.
    pub signed_integers_wrap: bool,
    /// Otherwise one condition for a whole vector is repeated for each component.
    pub selects_vectors_by_scalar: bool,
    /// Otherwise `a != b` on floats becomes `!(a == b)`, which is true for NaN.
    pub not_equal_is_unordered: bool,
}

pub(crate) fn run(module: &mut Module, config: &Config) -> Result {
    module.rewrite(|b, inst| {
        Ok(match inst.view() {
            View::Load { .. } | View::Store { .. } | View::AccessChain { .. } => Rewrite::Keep,
            View::Select { .. } => select(b, config, inst),
            View::Insert { part, composite, path } => Rewrite::Replace(insert(b, composite, path, part)),
            View::InsertDynamic { vector, component, index } => {
                Rewrite::Replace(insert_dynamic(b, vector, component, index))
            }
            View::ExtractDynamic { vector, index } => match b.index(index) {
                Some(index) => Rewrite::Replace(b.extract(vector, index.min(b.shape(vector).1 - 1))),
                None => Rewrite::Keep,
            },
            _ => operation(b, config, inst),
        })
    })
}

fn operation(b: &mut Builder<'_>, config: &Config, inst: &mut Inst) -> Rewrite {
    match inst.op {
        Op::Bitcast => {
            let ([value], (scalar, len)) = (inst.operands(), b.numeric(inst.ty));
            if len == b.shape(value).1 { Rewrite::Replace(b.bitcast(value, scalar)) } else { Rewrite::Keep }
        }
        Op::AtomicIIncrement | Op::AtomicIDecrement => {
            inst.op = if inst.op == Op::AtomicIIncrement { Op::AtomicIAdd } else { Op::AtomicISub };
            inst.args.push(b.splat(inst.ty, 1));
            Rewrite::Keep
        }
        _ => match compare_floats(b, config, inst) {
            Some(result) => Rewrite::Replace(result),
            None => fit_types(b, config, inst),
        },
    }
}

/// The targets' comparisons are ordered, but for Metal's `!=`.
fn compare_floats(b: &mut Builder<'_>, config: &Config, inst: &Inst) -> Option<ValueId> {
    let opposite = match inst.op {
        Op::FUnordNotEqual if !config.not_equal_is_unordered => Op::FOrdEqual,
        Op::FUnordLessThan => Op::FOrdGreaterThanEqual,
        Op::FUnordLessThanEqual => Op::FOrdGreaterThan,
        Op::FUnordGreaterThan => Op::FOrdLessThanEqual,
        Op::FUnordGreaterThanEqual => Op::FOrdLessThan,
        Op::FOrdNotEqual | Op::FUnordEqual => {
            let [less, greater] = [Op::FOrdLessThan, Op::FOrdGreaterThan].map(|op| b.op(op, inst.ty, &inst.args));
            let differ = b.binary(Op::LogicalOr, less, greater);
            return Some(if inst.op == Op::FOrdNotEqual { differ } else { b.not(differ) });
        }
        _ => return None,
    };
    let ordered = b.op(opposite, inst.ty, &inst.args);
    Some(b.not(ordered))
}

fn select(b: &mut Builder<'_>, config: &Config, inst: &mut Inst) -> Rewrite {
    let [condition, accept, reject] = inst.operands();
    let Type::Numeric(_, len) = b.ty(inst.ty) else {
        let result = b.variable(inst.ty);
        b.store(result, reject);
        b.when(condition, |b| b.store(result, accept));
        return Rewrite::Replace(b.load(result));
    };
    if b.shape(condition).1 < len && !config.selects_vectors_by_scalar {
        inst.set_condition(b.broadcast(condition, len));
    }
    Rewrite::Keep
}

fn insert(b: &mut Builder<'_>, whole: ValueId, path: &[u32], part: ValueId) -> ValueId {
    let [index, ref rest @ ..] = *path else { return part };
    let ty = b.type_of(whole);
    let Some(count @ ..=4) = b.part_count(ty) else {
        let copy = b.variable(ty);
        b.store(copy, whole);
        let pointer = b.chain_at(copy, path);
        b.store(pointer, part);
        return b.load(copy);
    };
    let mut parts = (0..count).map(|own| b.extract(whole, own)).collect_vec();
    parts[index as usize] = insert(b, parts[index as usize], rest, part);
    b.construct(ty, &parts)
}

fn insert_dynamic(b: &mut Builder<'_>, vector: ValueId, component: ValueId, index: ValueId) -> ValueId {
    let len = b.shape(vector).1;
    let lanes = (0..len).map(|lane| b.uint(lane)).collect_vec();
    let (lanes, index) = (b.concatenate(&lanes), b.resize(index, Scalar::U32));
    let (indices, values) = (b.broadcast(index, len), b.broadcast(component, len));
    let is_chosen = b.compare(Op::IEqual, lanes, indices);
    b.select(is_chosen, values, vector)
}

/// What an operand's or result's integer type must be.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Any,
    Signed(bool),
    /// Exactly this scalar.
    Exact(Scalar),
}

/// What the result must be, and each operand; the last stands for all that follow.
fn wanted_types(b: &Builder<'_>, config: &Config, inst: &Inst) -> Option<(Want, [Want; 3])> {
    use Op::*;
    const SIGNED: Want = Want::Signed(true);
    const UNSIGNED: Want = Want::Signed(false);
    const WORD: Want = Want::Exact(Scalar::U32);
    let own = |value: ValueId| Want::Signed(b.shape(value).0.is_signed());
    let wrapping = || if config.signed_integers_wrap { own(inst.result()) } else { UNSIGNED };
    let all = |want: Want| (want, [want; 3]);
    let operands = |want: Want| (Want::Any, [want; 3]);
    Some(match inst.op {
        IAdd | ISub | IMul => all(wrapping()),
        SNegate => all(Want::Signed(config.signed_integers_wrap)),
        BitwiseAnd | BitwiseOr | BitwiseXor | Not | BitReverse => all(own(inst.result())),
        SDiv | SRem | SConvert => all(SIGNED),
        UDiv | UMod | UConvert => all(UNSIGNED),
        ShiftLeftLogical => (wrapping(), [wrapping(), WORD, WORD]),
        ShiftRightLogical => (UNSIGNED, [UNSIGNED, WORD, WORD]),
        ShiftRightArithmetic => (SIGNED, [SIGNED, WORD, WORD]),
        BitFieldSExtract => (SIGNED, [SIGNED, WORD, WORD]),
        BitFieldUExtract => (UNSIGNED, [UNSIGNED, WORD, WORD]),
        BitFieldInsert => (Want::Any, [Want::Any, Want::Any, WORD]),
        BitCount => {
            let [counted] = inst.operands();
            (Want::Exact(b.shape(counted).0.to_integer(false)), [UNSIGNED; 3])
        }
        IEqual | INotEqual => {
            // Converting a constant costs nothing.
            let [x, y] = inst.operands();
            operands(own(if b.as_constant(x).is_some() { y } else { x }))
        }
        SLessThan | SLessThanEqual | SGreaterThan | SGreaterThanEqual | ConvertSToF => operands(SIGNED),
        ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual | ConvertUToF => operands(UNSIGNED),
        ConvertFToS => (SIGNED, [Want::Any; 3]),
        ConvertFToU => (UNSIGNED, [Want::Any; 3]),
        GroupNonUniformSMin | GroupNonUniformSMax => (SIGNED, [Want::Any, SIGNED, Want::Any]),
        GroupNonUniformUMin | GroupNonUniformUMax => (UNSIGNED, [Want::Any, UNSIGNED, Want::Any]),
        _ if inst.is_subgroup() => (Want::Any, [Want::Any, Want::Any, WORD]),
        _ => match inst.math()? {
            Math::SAbs | Math::SSign | Math::SMin | Math::SMax | Math::SClamp | Math::FindSMsb => all(SIGNED),
            Math::UMin | Math::UMax | Math::UClamp | Math::FindUMsb | Math::FindILsb => all(UNSIGNED),
            Math::Ldexp => (Want::Any, [Want::Any, Want::Exact(Scalar::I32), Want::Any]),
            Math::Refract => (Want::Any, [Want::Any, Want::Any, Want::Exact(b.shape(inst.result()).0)]),
            Math::PackSnorm4x8
            | Math::PackUnorm4x8
            | Math::PackSnorm2x16
            | Math::PackUnorm2x16
            | Math::PackHalf2x16 => (WORD, [Want::Any; 3]),
            Math::UnpackSnorm4x8
            | Math::UnpackUnorm4x8
            | Math::UnpackSnorm2x16
            | Math::UnpackUnorm2x16
            | Math::UnpackHalf2x16 => operands(WORD),
            _ => return None,
        },
    })
}

fn fit_types(b: &mut Builder<'_>, config: &Config, inst: &mut Inst) -> Rewrite {
    let Some((result, operands)) = wanted_types(b, config, inst) else { return Rewrite::Keep };
    let scalar_for = |want: Want, own: Scalar| match want {
        Want::Any => own,
        Want::Signed(signed) => own.to_integer(signed),
        Want::Exact(scalar) => scalar,
    };
    for (index, arg) in inst.args.iter_mut().enumerate() {
        *arg = b.resize(*arg, scalar_for(operands[index.min(2)], b.shape(*arg).0));
    }
    let own = b.shape(inst.result()).0;
    if scalar_for(result, own) == own {
        return Rewrite::Keep;
    }
    let ty = b.like(inst.result(), scalar_for(result, own));
    let value = b.emit(inst.op, ty, &inst.args, &inst.literals);
    Rewrite::Replace(b.resize(value, own))
}
