//! Builds the subgroup operations that the targets lack from those that they have.

use super::{Context, Result};
use crate::compiler::ir::{Builder, BuiltIn, GroupOperation, Id, Inst, Math, Module, Op, Rewrite};
use crate::layout::Scalar;

const ALL_BITS: u64 = u32::MAX as u64;

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let has_masks = module.globals.iter().any(|&id| mask_kind(module, id).is_some());
    if !has_masks && module.find(Inst::is_subgroup).is_none() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if let Some(kind) = (inst.op == Op::Load).then(|| mask_kind(b, b.root(inst.args[0]))).flatten() {
            let (mask, indices) = (mask(b, kind), b.path(inst.args[0]).1.to_vec());
            return Ok(Rewrite::Replace(b.index_value(mask, &indices)));
        }
        if !inst.is_subgroup() {
            return Ok(Rewrite::Keep);
        }
        let operation = inst.literals.first().and_then(|&operation| GroupOperation::from_u32(operation));
        let can_scan = matches!(
            inst.op,
            Op::GroupNonUniformIAdd
                | Op::GroupNonUniformFAdd
                | Op::GroupNonUniformIMul
                | Op::GroupNonUniformFMul
                | Op::GroupNonUniformBallotBitCount
        );
        match operation {
            None | Some(GroupOperation::Reduce) => {}
            Some(GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) if can_scan => {}
            _ => {
                let feature = "a clustered subgroup operation, or a scan that is not a sum or product,";
                return context.refuse(b, inst.line, feature, "build it from `subgroupShuffle`");
            }
        }
        if inst.args.get(1).is_some_and(|&value| b.shape(value).0.size() == 8) {
            return context.refuse(
                b,
                inst.line,
                "a subgroup operation on 64-bit values",
                "split them into two 32-bit halves",
            );
        }
        Ok(lower(b, inst, operation).map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

fn mask_kind(module: &Module, variable: Id) -> Option<BuiltIn> {
    use BuiltIn::*;
    let built_in = module.as_global(variable)?.io.built_in;
    built_in
        .filter(|own| matches!(own, SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask))
}

/// The number of the first bit of each word of a ballot.
fn word_starts(b: &mut Builder<'_>) -> Id {
    let starts = [0, 32, 64, 96].map(|start| b.uint(start));
    b.concatenate(&starts)
}

/// A ballot with the bits below `count` set.
fn bits_below(b: &mut Builder<'_>, count: Id) -> Id {
    let (count, starts) = (b.broadcast(count, 4), word_starts(b));
    let reached = b.math(Math::UMax, &[count, starts]);
    let in_word = b.binary(Op::ISub, reached, starts);
    let ty = b.type_of(count);
    let (all, amount) = (b.splat(ty, ALL_BITS), b.binary_with(Op::BitwiseAnd, in_word, 31));
    let above = b.binary(Op::ShiftLeftLogical, all, amount);
    let (part, is_full) = (b.op(Op::Not, ty, &[above]), b.compare_with(Op::UGreaterThanEqual, in_word, 32));
    b.select(is_full, all, part)
}

fn mask(b: &mut Builder<'_>, kind: BuiltIn) -> Id {
    let lane = b.read_built_in(BuiltIn::SubgroupLocalInvocationId, 1);
    let next = b.binary_with(Op::IAdd, lane, 1);
    let (from, to) = match kind {
        BuiltIn::SubgroupLtMask => return bits_below(b, lane),
        BuiltIn::SubgroupLeMask => return bits_below(b, next),
        BuiltIn::SubgroupEqMask => (lane, next),
        BuiltIn::SubgroupGeMask => (lane, b.read_built_in(BuiltIn::SubgroupSize, 1)),
        _ => (next, b.read_built_in(BuiltIn::SubgroupSize, 1)),
    };
    let (from, to) = (bits_below(b, from), bits_below(b, to));
    b.binary(Op::BitwiseXor, from, to)
}

fn fold(b: &mut Builder<'_>, vector: Id, mut combine: impl FnMut(&mut Builder<'_>, Id, Id) -> Id) -> Id {
    let first = b.extract(vector, 0);
    (1..4).fold(first, |so_far, index| {
        let next = b.extract(vector, index);
        combine(b, so_far, next)
    })
}

fn lower(b: &mut Builder<'_>, inst: &Inst, operation: Option<GroupOperation>) -> Option<Id> {
    use Op::*;
    let (scope, uint) = (inst.args[0], b.scalar(Scalar::U32));
    Some(match inst.op {
        GroupNonUniformElect => {
            let one = b.uint(1);
            let before =
                b.emit(GroupNonUniformIAdd, uint, vec![scope, one], vec![GroupOperation::ExclusiveScan as u32]);
            b.compare_with(IEqual, before, 0)
        }
        GroupNonUniformAllEqual => {
            let value = as_number(b, inst.args[1]);
            let first = b.op(GroupNonUniformBroadcastFirst, b.type_of(value), &[scope, value]);
            let same = b.compare(if b.shape(value).0.is_float() { FOrdEqual } else { IEqual }, value, first);
            let same = if b.shape(same).1 > 1 { b.op(All, inst.ty, &[same]) } else { same };
            b.op(GroupNonUniformAll, inst.ty, &[scope, same])
        }
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => {
            let lane =
                inst.args.get(2).copied().unwrap_or_else(|| b.read_built_in(BuiltIn::SubgroupLocalInvocationId, 1));
            let lane = b.resize(lane, Scalar::U32);
            let (word, bit) = (b.binary_with(ShiftRightLogical, lane, 5), b.binary_with(BitwiseAnd, lane, 31));
            let word = b.op(VectorExtractDynamic, uint, &[inst.args[1], word]);
            let shifted = b.binary(ShiftRightLogical, word, bit);
            let lowest = b.binary_with(BitwiseAnd, shifted, 1);
            b.compare_with(INotEqual, lowest, 0)
        }
        GroupNonUniformBallotBitCount | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
            scan_ballot(b, inst, operation)
        }
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot => return None,
        _ if b.shape(inst.id).0 == Scalar::Bool => {
            let op = match inst.op {
                GroupNonUniformLogicalAnd => GroupNonUniformBitwiseAnd,
                GroupNonUniformLogicalOr => GroupNonUniformBitwiseOr,
                GroupNonUniformLogicalXor => GroupNonUniformBitwiseXor,
                other => other,
            };
            let mut args = inst.args.clone();
            args[1] = as_number(b, args[1]);
            let number = b.emit(op, b.type_of(args[1]), args, inst.literals.clone());
            b.compare_with(INotEqual, number, 0)
        }
        _ => return None,
    })
}

/// Neither target moves booleans between invocations.
fn as_number(b: &mut Builder<'_>, value: Id) -> Id {
    if b.shape(value).0 != Scalar::Bool {
        return value;
    }
    let ty = b.like(value, Scalar::U32);
    let (one, zero) = (b.splat(ty, 1), b.splat(ty, 0));
    b.select(value, one, zero)
}

fn scan_ballot(b: &mut Builder<'_>, inst: &Inst, operation: Option<GroupOperation>) -> Id {
    let counted = match operation {
        Some(GroupOperation::InclusiveScan) => mask(b, BuiltIn::SubgroupLeMask),
        Some(GroupOperation::ExclusiveScan) => mask(b, BuiltIn::SubgroupLtMask),
        _ => {
            let size = b.read_built_in(BuiltIn::SubgroupSize, 1);
            bits_below(b, size)
        }
    };
    let bits = b.binary(Op::BitwiseAnd, inst.args[1], counted);
    let (find, pick) = match inst.op {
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
