//! Makes the compiler's arithmetic mean what HLSL defines where SPIR-V leaves it open.
//!
//! ```text
//! a << n;  min(x, y);  round(x)    ->    a << (n & 31);  NMin(x, y);  RoundEven(x)
//! ```

use crate::compiler::Diagnostic;
use crate::compiler::ir::{Math, Module, Op, Rewrite};

pub(super) fn apply(module: &mut Module) -> Result<(), Diagnostic> {
    module.rewrite(|b, inst| {
        let exact = match (inst.op, inst.math()) {
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, _) => {
                let [value, count] = inst.operands_mut();
                let mask = u64::from(8 * b.shape(*value).0.size() - 1);
                if !b.components(*count).is_some_and(|counts| counts.iter().all(|&count| count <= mask)) {
                    *count = b.binary_with(Op::BitwiseAnd, *count, mask);
                }
                return Ok(Rewrite::Keep);
            }
            (_, Some(Math::FMin)) => Math::NMin,
            (_, Some(Math::FMax)) => Math::NMax,
            (_, Some(Math::FClamp)) => Math::NClamp,
            (_, Some(Math::Round)) => Math::RoundEven,
            _ => return Ok(Rewrite::Keep),
        };
        Ok(Rewrite::Replace(b.math(exact, &inst.args)))
    })
}
