//! Intel's functions of integers: saturating sums, averages, distances and counts of zeros.

use crate::compiler::ir::{Builder, Inst, Math, Op, ValueId};
use crate::compiler::lists::CollectVec;

pub(super) fn lower(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    use Op::*;
    let is_signed = matches!(
        inst.op,
        AbsISubINTEL | IAddSatINTEL | ISubSatINTEL | IAverageINTEL | IAverageRoundedINTEL | IMul32x16INTEL
    );
    let result = b.numeric(inst.ty).0;
    let bits = u64::from(8 * result.size());
    let operands = inst.args.iter().map(|&arg| b.bitcast(arg, result.to_integer(is_signed))).collect_vec();
    let (x, y) = (operands[0], operands[operands.len() - 1]);
    let (min, max, shift) = if is_signed {
        (Math::SMin, Math::SMax, ShiftRightArithmetic)
    } else {
        (Math::UMin, Math::UMax, ShiftRightLogical)
    };
    let value = match inst.op {
        // Both searches give all ones for zero.
        UCountLeadingZerosINTEL => {
            let (ty, highest) = (b.type_of(x), b.math(Math::FindUMsb, &[x]));
            let top = b.splat(ty, bits - 1);
            b.binary(ISub, top, highest)
        }
        UCountTrailingZerosINTEL => {
            let (ty, lowest) = (b.type_of(x), b.math(Math::FindILsb, &[x]));
            let all = b.splat(ty, bits);
            b.math(min, &[lowest, all])
        }
        AbsISubINTEL | AbsUSubINTEL => {
            let (high, low) = (b.math(max, &[x, y]), b.math(min, &[x, y]));
            b.binary(ISub, high, low)
        }
        UAddSatINTEL => {
            let room = b.op(Not, b.type_of(x), &[x]);
            let added = b.math(min, &[y, room]);
            b.binary(IAdd, x, added)
        }
        USubSatINTEL => {
            let taken = b.math(min, &[x, y]);
            b.binary(ISub, x, taken)
        }
        IAddSatINTEL => saturate(b, IAdd, [x, y], bits),
        ISubSatINTEL => saturate(b, ISub, [x, y], bits),
        // A sum is twice the bits that both have, and once those that one has.
        IAverageINTEL | UAverageINTEL | IAverageRoundedINTEL | UAverageRoundedINTEL => {
            let rounds_up = matches!(inst.op, IAverageRoundedINTEL | UAverageRoundedINTEL);
            let (start, combine) = if rounds_up { (BitwiseOr, ISub) } else { (BitwiseAnd, IAdd) };
            let (start, single) = (b.binary(start, x, y), b.binary(BitwiseXor, x, y));
            let half = b.binary_with(shift, single, 1);
            b.binary(combine, start, half)
        }
        IMul32x16INTEL | UMul32x16INTEL => {
            let raised = b.binary_with(ShiftLeftLogical, y, bits / 2);
            let low_half = b.binary_with(shift, raised, bits / 2);
            b.binary(IMul, x, low_half)
        }
        other => unreachable!("{other:?} is not a function of integers"),
    };
    b.bitcast(value, result)
}

/// A signed sum or difference that stops at the end of the range.
fn saturate(b: &mut Builder<'_>, op: Op, [x, y]: [ValueId; 2], bits: u64) -> ValueId {
    let wrapped = b.binary(op, x, y);
    // It has overflowed if its sign is not that of `x`, though `y` took it further from zero.
    let flipped = b.binary(Op::BitwiseXor, wrapped, x);
    let outwards = b.binary(Op::BitwiseXor, if op == Op::IAdd { wrapped } else { x }, y);
    let both = b.binary(Op::BitwiseAnd, flipped, outwards);
    let has_overflowed = b.compare_with(Op::SLessThan, both, 0);
    let sign = b.binary_with(Op::ShiftRightArithmetic, x, bits - 1);
    let end = b.binary_with(Op::BitwiseXor, sign, (1 << (bits - 1)) - 1);
    b.select(has_overflowed, end, wrapped)
}
