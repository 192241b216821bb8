//! Keeps subgroup operations within what SIMD-group functions define, which is less than SPIR-V does.
//!
//! ```text
//! before: votes = ballot(c);                      x = shuffleXor(v, masks[i]);
//! after:  votes = ballot(c) & bits_below(size);   x = shuffle(v, lane ^ masks[i]);
//! ```
//!
//! The bits of a ballot past the group's width are undefined, and a shuffle by a mask or a distance
//! needs the same one in every invocation.

use super::{Result, subgroups};
use crate::compiler::ir::{BuiltIn, Inst, Module, Op, Rewrite, View};
use crate::layout::Scalar;

pub(crate) fn run(module: &mut Module) -> Result {
    if module.find(Inst::is_subgroup).is_none() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if inst.op == Op::GroupNonUniformBallot {
            let votes = b.emit_copy(inst, &inst.args).expect("it has a result");
            let size = b.read_built_in(BuiltIn::SubgroupSize, 1);
            let lanes = subgroups::bits_below(b, size);
            return Ok(Rewrite::Replace(b.binary(Op::BitwiseAnd, votes, lanes)));
        }
        let View::Subgroup { scope, value: Some(value), lane: Some(step), .. } = inst.view() else {
            return Ok(Rewrite::Keep);
        };
        let combine = match inst.op {
            _ if b.as_constant(step).is_some() => return Ok(Rewrite::Keep),
            Op::GroupNonUniformShuffleXor => Op::BitwiseXor,
            Op::GroupNonUniformShuffleUp => Op::ISub,
            Op::GroupNonUniformShuffleDown => Op::IAdd,
            _ => return Ok(Rewrite::Keep),
        };
        let (own, step) = (b.read_built_in(BuiltIn::SubgroupLocalInvocationId, 1), b.resize(step, Scalar::U32));
        let lane = b.binary(combine, own, step);
        // Past either end the result may be anything, but the lane must exist.
        let size = b.read_built_in(BuiltIn::SubgroupSize, 1);
        let lane = b.binary(Op::UMod, lane, size);
        Ok(Rewrite::Replace(b.op(Op::GroupNonUniformShuffle, inst.ty, &[scope, value, lane])))
    })
}
