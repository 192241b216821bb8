//! Builds the subgroup operations that the targets lack from those that they have.
//!
//! ```text
//! before: first = subgroupElect();
//! after:  first = subgroupExclusiveAdd(1) == 0;
//! ```

use super::capabilities::Feature;
use super::{Context, Result};
use crate::compiler::ir::{Builder, BuiltIn, GroupOperation, Inst, Math, Module, Op, Rewrite, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

const ALL_BITS: u64 = u32::MAX as u64;

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let has_masks = module.globals.iter().any(|&id| mask_kind(module, id).is_some());
    if !has_masks && module.find(Inst::is_subgroup).is_none() {
        return Ok(());
    }
    module.rewrite(|b, inst| match inst.view() {
        View::Load { pointer } => {
            let Some(kind) = mask_kind(b, b.root(pointer)) else { return Ok(Rewrite::Keep) };
            let (mask, indices) = (mask(b, kind), b.path(pointer).1.to_vec());
            Ok(Rewrite::Replace(b.index_value(mask, &indices)))
        }
        View::Subgroup { value, operation, .. } => {
            if !is_common(inst.op, operation) {
                context.require(b, inst.line, Feature::SubgroupClusterOrScan)?;
            }
            if let Some(wide) = value.filter(|&value| b.shape(value).0.size() == 8) {
                if let Some(result) = by_halves(b, inst, wide) {
                    return Ok(Rewrite::Replace(result));
                }
                context.require(b, inst.line, Feature::Subgroup64)?;
            }
            Ok(lower(b, inst).map_or(Rewrite::Keep, Rewrite::Replace))
        }
        _ => Ok(Rewrite::Keep),
    })
}

/// Whether it works on the whole subgroup, or scans a sum or a product.
fn is_common(op: Op, operation: Option<GroupOperation>) -> bool {
    use Op::*;
    match operation {
        None | Some(GroupOperation::Reduce) => true,
        Some(GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) => matches!(
            op,
            GroupNonUniformIAdd
                | GroupNonUniformFAdd
                | GroupNonUniformIMul
                | GroupNonUniformFMul
                | GroupNonUniformBallotBitCount
        ),
        Some(_) => false,
    }
}

fn mask_kind(module: &Module, variable: ValueId) -> Option<BuiltIn> {
    use BuiltIn::*;
    let built_in = module.as_global(variable)?.io.built_in;
    built_in
        .filter(|own| matches!(own, SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask))
}

/// The number of the first bit of each word of a ballot.
fn word_starts(b: &mut Builder<'_>) -> ValueId {
    let starts = [0, 32, 64, 96].map(|start| b.uint(start));
    b.concatenate(&starts)
}

/// A ballot with the bits below `count` set.
pub(super) fn bits_below(b: &mut Builder<'_>, count: ValueId) -> ValueId {
    let (count, starts) = (b.broadcast(count, 4), word_starts(b));
    let reached = b.math(Math::UMax, &[count, starts]);
    let in_word = b.binary(Op::ISub, reached, starts);
    let ty = b.type_of(count);
    let (all, amount) = (b.splat(ty, ALL_BITS), b.binary_with(Op::BitwiseAnd, in_word, 31));
    let above = b.binary(Op::ShiftLeftLogical, all, amount);
    let (part, is_full) = (b.op(Op::Not, ty, &[above]), b.compare_with(Op::UGreaterThanEqual, in_word, 32));
    b.select(is_full, all, part)
}

fn mask(b: &mut Builder<'_>, kind: BuiltIn) -> ValueId {
    let lane = b.read_built_in(BuiltIn::SubgroupLocalInvocationId, 1);
    let next = b.binary_with(Op::IAdd, lane, 1);
    let (from, to) = match kind {
        BuiltIn::SubgroupLtMask => return bits_below(b, lane),
        BuiltIn::SubgroupLeMask => return bits_below(b, next),
        BuiltIn::SubgroupEqMask => (lane, next),
        BuiltIn::SubgroupGeMask => (lane, b.read_built_in(BuiltIn::SubgroupSize, 1)),
        BuiltIn::SubgroupGtMask => (next, b.read_built_in(BuiltIn::SubgroupSize, 1)),
        other => unreachable!("{other:?} is not a mask"),
    };
    let (from, to) = (bits_below(b, from), bits_below(b, to));
    b.binary(Op::BitwiseXor, from, to)
}

fn fold(
    b: &mut Builder<'_>,
    vector: ValueId,
    mut combine: impl FnMut(&mut Builder<'_>, ValueId, ValueId) -> ValueId,
) -> ValueId {
    let first = b.extract(vector, 0);
    (1..4).fold(first, |so_far, index| {
        let next = b.extract(vector, index);
        combine(b, so_far, next)
    })
}

fn lower(b: &mut Builder<'_>, inst: &Inst) -> Option<ValueId> {
    use Op::*;
    let View::Subgroup { scope, value, lane, operation } = inst.view() else { return None };
    let uint = b.scalar(Scalar::U32);
    Some(match inst.op {
        GroupNonUniformElect => {
            let one = b.uint(1);
            let before = b.emit(GroupNonUniformIAdd, uint, &[scope, one], &[GroupOperation::ExclusiveScan as u32]);
            b.compare_with(IEqual, before, 0)
        }
        GroupNonUniformAllEqual => {
            let value = as_number(b, value?);
            let first = b.op(GroupNonUniformBroadcastFirst, b.type_of(value), &[scope, value]);
            let same = b.compare(if b.shape(value).0.is_float() { FOrdEqual } else { IEqual }, value, first);
            let same = if b.shape(same).1 > 1 { b.op(All, inst.ty, &[same]) } else { same };
            b.op(GroupNonUniformAll, inst.ty, &[scope, same])
        }
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => {
            let lane = lane.unwrap_or_else(|| b.read_built_in(BuiltIn::SubgroupLocalInvocationId, 1));
            let lane = b.resize(lane, Scalar::U32);
            let (word, bit) = (b.binary_with(ShiftRightLogical, lane, 5), b.binary_with(BitwiseAnd, lane, 31));
            let word = b.op(VectorExtractDynamic, uint, &[value?, word]);
            let shifted = b.binary(ShiftRightLogical, word, bit);
            let lowest = b.binary_with(BitwiseAnd, shifted, 1);
            b.compare_with(INotEqual, lowest, 0)
        }
        GroupNonUniformBallotBitCount | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
            scan_ballot(b, inst.op, value?, operation)
        }
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot => return None,
        _ if b.shape(inst.result()).0 == Scalar::Bool => {
            let op = match inst.op {
                GroupNonUniformLogicalAnd => GroupNonUniformBitwiseAnd,
                GroupNonUniformLogicalOr => GroupNonUniformBitwiseOr,
                GroupNonUniformLogicalXor => GroupNonUniformBitwiseXor,
                other => other,
            };
            let number = as_number(b, value?);
            let args = [scope, number].into_iter().chain(lane).collect_vec();
            let number = b.emit(op, b.type_of(number), &args, &inst.literals);
            b.compare_with(INotEqual, number, 0)
        }
        _ => return None,
    })
}

/// An operation on 64-bit integers as one on the two halves of each, if it treats every bit alike.
fn by_halves(b: &mut Builder<'_>, inst: &Inst, value: ValueId) -> Option<ValueId> {
    use Op::*;
    let moves = matches!(
        inst.op,
        GroupNonUniformBroadcast
            | GroupNonUniformBroadcastFirst
            | GroupNonUniformShuffle
            | GroupNonUniformShuffleXor
            | GroupNonUniformShuffleUp
            | GroupNonUniformShuffleDown
            | GroupNonUniformQuadBroadcast
            | GroupNonUniformQuadSwap
    );
    if !moves && !matches!(inst.op, GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor) {
        return None;
    }
    let (pair, mut components) = (b.vector(Scalar::U32, 2), Vec::new());
    for index in 0..b.shape(value).1 {
        let (component, mut operands) = (b.extract(value, index), inst.args.clone());
        operands[1] = b.op(Bitcast, pair, &[component]);
        let halves = b.emit(inst.op, pair, &operands, &inst.literals);
        components.push(b.op(Bitcast, b.type_of(component), &[halves]));
    }
    Some(b.concatenate(&components))
}

/// The targets move no booleans between invocations.
fn as_number(b: &mut Builder<'_>, value: ValueId) -> ValueId {
    if b.shape(value).0 != Scalar::Bool {
        return value;
    }
    let ty = b.like(value, Scalar::U32);
    let (one, zero) = (b.splat(ty, 1), b.splat(ty, 0));
    b.select(value, one, zero)
}

fn scan_ballot(b: &mut Builder<'_>, op: Op, ballot: ValueId, operation: Option<GroupOperation>) -> ValueId {
    let counted = match operation {
        Some(GroupOperation::InclusiveScan) => mask(b, BuiltIn::SubgroupLeMask),
        Some(GroupOperation::ExclusiveScan) => mask(b, BuiltIn::SubgroupLtMask),
        _ => {
            let size = b.read_built_in(BuiltIn::SubgroupSize, 1);
            bits_below(b, size)
        }
    };
    let bits = b.binary(Op::BitwiseAnd, ballot, counted);
    let (find, pick) = match op {
        Op::GroupNonUniformBallotFindLSB => (Math::FindILsb, Math::UMin),
        Op::GroupNonUniformBallotFindMSB => (Math::FindUMsb, Math::SMax),
        _ => {
            let counts = b.op(Op::BitCount, b.type_of(bits), &[bits]);
            return fold(b, counts, |b, x, y| b.binary(Op::IAdd, x, y));
        }
    };
    // An empty word gives all ones, which the `or` keeps and the pick passes over.
    let (in_word, starts) = (b.math(find, &[bits]), word_starts(b));
    let lanes = b.binary(Op::BitwiseOr, in_word, starts);
    fold(b, lanes, |b, x, y| b.math(pick, &[x, y]))
}
