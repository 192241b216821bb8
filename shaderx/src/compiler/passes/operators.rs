//! Makes operators mean on the targets what they mean in SPIR-V.
//!
//! SPIR-V takes signedness from the opcode, and the targets take it from the operands' types.

use super::{Context, Result};
use crate::compiler::ir::{Builder, Id, Inst, Math, Module, Op, Rewrite, Type};
use crate::layout::Scalar;

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    module.rewrite(|b, inst| {
        Ok(match inst.op {
            Op::Load | Op::Store | Op::AccessChain => Rewrite::Keep,
            Op::Select => select(b, context, inst),
            Op::CompositeInsert => Rewrite::Replace(insert(b, inst.args[1], &inst.literals, inst.args[0])),
            Op::VectorInsertDynamic => Rewrite::Replace(insert_dynamic(b, inst)),
            Op::VectorExtractDynamic => match b.index(inst.args[1]) {
                Some(index) => Rewrite::Replace(b.extract(inst.args[0], index.min(b.shape(inst.args[0]).1 - 1))),
                None => Rewrite::Keep,
            },
            Op::Bitcast if b.shape(inst.id).1 == b.shape(inst.args[0]).1 => {
                Rewrite::Replace(b.bitcast(inst.args[0], b.shape(inst.id).0))
            }
            Op::AtomicIIncrement | Op::AtomicIDecrement => {
                inst.op = if inst.op == Op::AtomicIIncrement { Op::AtomicIAdd } else { Op::AtomicISub };
                inst.args.push(b.splat(inst.ty, 1));
                Rewrite::Keep
            }
            _ => match compare_floats(b, inst) {
                Some(result) => Rewrite::Replace(result),
                None => fit_types(b, context, inst),
            },
        })
    })
}

/// The targets' comparisons are ordered, but for `!=`.
fn compare_floats(b: &mut Builder<'_>, inst: &Inst) -> Option<Id> {
    let opposite = match inst.op {
        Op::FUnordLessThan => Op::FOrdGreaterThanEqual,
        Op::FUnordLessThanEqual => Op::FOrdGreaterThan,
        Op::FUnordGreaterThan => Op::FOrdLessThanEqual,
        Op::FUnordGreaterThanEqual => Op::FOrdLessThan,
        Op::FOrdNotEqual | Op::FUnordEqual => {
            let [less, greater] = [Op::FOrdLessThan, Op::FOrdGreaterThan].map(|op| b.op(op, inst.ty, &inst.args));
            let differ = b.binary(Op::LogicalOr, less, greater);
            return Some(if inst.op == Op::FOrdNotEqual { differ } else { b.op(Op::LogicalNot, inst.ty, &[differ]) });
        }
        _ => return None,
    };
    let ordered = b.op(opposite, inst.ty, &inst.args);
    Some(b.op(Op::LogicalNot, inst.ty, &[ordered]))
}

fn select(b: &mut Builder<'_>, context: &Context<'_>, inst: &mut Inst) -> Rewrite {
    match b.ty(inst.ty) {
        Type::Numeric(_, len) if b.shape(inst.args[0]).1 < len && !context.is_wgsl() => {
            inst.args[0] = b.broadcast(inst.args[0], len)
        }
        Type::Numeric(..) => {}
        _ => {
            let result = b.variable(inst.ty);
            b.store(result, inst.args[2]);
            b.when(inst.args[0], |b| b.store(result, inst.args[1]));
            return Rewrite::Replace(b.load(result));
        }
    }
    Rewrite::Keep
}

fn insert(b: &mut Builder<'_>, whole: Id, path: &[u32], part: Id) -> Id {
    let [index, ref rest @ ..] = *path else { return part };
    let ty = b.type_of(whole);
    let Some(count @ ..=4) = b.part_count(ty) else {
        let copy = b.variable(ty);
        b.store(copy, whole);
        let pointer = b.chain_at(copy, path);
        b.store(pointer, part);
        return b.load(copy);
    };
    let mut parts: Vec<Id> = (0..count).map(|own| b.extract(whole, own)).collect();
    parts[index as usize] = insert(b, parts[index as usize], rest, part);
    b.construct(ty, &parts)
}

fn insert_dynamic(b: &mut Builder<'_>, inst: &Inst) -> Id {
    let len = b.shape(inst.id).1;
    let lanes: Vec<Id> = (0..len).map(|lane| b.uint(lane)).collect();
    let (lanes, index) = (b.concatenate(&lanes), b.resize(inst.args[2], Scalar::U32));
    let (indices, values) = (b.broadcast(index, len), b.broadcast(inst.args[1], len));
    let is_chosen = b.compare(Op::IEqual, lanes, indices);
    b.select(is_chosen, values, inst.args[0])
}

/// What an operand's or result's integer type must be.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Any,
    Signed(bool),
    /// Exactly this scalar.
    Exact(Scalar),
}

/// The wants of the result, and of each operand; the last stands for all that follow.
fn wants(b: &Builder<'_>, context: &Context<'_>, inst: &Inst) -> Option<(Want, [Want; 3])> {
    use Op::*;
    const SIGNED: Want = Want::Signed(true);
    const UNSIGNED: Want = Want::Signed(false);
    const WORD: Want = Want::Exact(Scalar::U32);
    let own = |value: Id| Want::Signed(b.shape(value).0.is_signed());
    // Signed overflow is undefined in Metal, as it is in C++.
    let wrapping = || if context.is_wgsl() { own(inst.id) } else { UNSIGNED };
    let all = |want: Want| (want, [want; 3]);
    let operands = |want: Want| (Want::Any, [want; 3]);
    Some(match inst.op {
        IAdd | ISub | IMul => all(wrapping()),
        SNegate => all(Want::Signed(context.is_wgsl())),
        BitwiseAnd | BitwiseOr | BitwiseXor | Not | BitReverse => all(own(inst.id)),
        SDiv | SRem | SConvert => all(SIGNED),
        UDiv | UMod | UConvert => all(UNSIGNED),
        ShiftLeftLogical => (wrapping(), [wrapping(), UNSIGNED, UNSIGNED]),
        ShiftRightLogical => all(UNSIGNED),
        ShiftRightArithmetic => (SIGNED, [SIGNED, UNSIGNED, UNSIGNED]),
        BitFieldSExtract => (SIGNED, [SIGNED, WORD, WORD]),
        BitFieldUExtract => (UNSIGNED, [UNSIGNED, WORD, WORD]),
        BitFieldInsert => (Want::Any, [Want::Any, Want::Any, WORD]),
        BitCount => (Want::Exact(b.shape(inst.args[0]).0.to_integer(false)), [UNSIGNED; 3]),
        IEqual | INotEqual => operands(own(inst.args[usize::from(b.as_constant(inst.args[0]).is_some())])),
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
            Math::Refract => (Want::Any, [Want::Any, Want::Any, Want::Exact(b.shape(inst.id).0)]),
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

fn fit_types(b: &mut Builder<'_>, context: &Context<'_>, inst: &mut Inst) -> Rewrite {
    let Some((result, operands)) = wants(b, context, inst) else { return Rewrite::Keep };
    let scalar_for = |want: Want, own: Scalar| match want {
        Want::Any => own,
        Want::Signed(signed) => own.to_integer(signed),
        Want::Exact(scalar) => scalar,
    };
    for (index, arg) in inst.args.iter_mut().enumerate() {
        *arg = b.resize(*arg, scalar_for(operands[index.min(2)], b.shape(*arg).0));
    }
    let own = b.shape(inst.id).0;
    if scalar_for(result, own) == own {
        return Rewrite::Keep;
    }
    let ty = b.like(inst.id, scalar_for(result, own));
    let value = b.emit(inst.op, ty, std::mem::take(&mut inst.args), std::mem::take(&mut inst.literals));
    Rewrite::Replace(b.resize(value, own))
}
