//! Takes a kernel's derivatives by exchanging values within each quad of a subgroup.
//!
//! ```text
//! before: d = dFdx(v);   c = texture(t, uv);
//! after:  d = (quadSwapHorizontal(v) - v) * (is_left ? 1 : -1);   c = textureGrad(t, uv, dFdx(uv), dFdy(uv));
//! ```
//!
//! A quad is four invocations with consecutive indices. A kernel that asks for squares of two by two
//! gets other ids, so that each such four is a square.

use rspirv::spirv::Scope;

use super::{Context, Result, invocation_ids};
use crate::compiler::ir::{
    Builder, BuiltIn, DerivativeGroups, EntryPoint, ImageOp, Inst, Math, Module, Op, Rewrite, ValueId,
};
use crate::compiler::lists::CollectVec;

/// The bit of an invocation's place in its quad that says on which side it is.
#[derive(Clone, Copy)]
enum Axis {
    X = 1,
    Y = 2,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if module.entry_points.iter().all(|entry| entry.derivative_groups.is_none()) {
        return Ok(());
    }
    let mut is_lowered = module.table(false);
    for entry in module.entry_points.iter().filter(|entry| entry.derivative_groups.is_some()) {
        check_size(module, entry)?;
        for function in module.reachable(entry.function) {
            is_lowered[function.id] = true;
        }
    }
    let has_squares =
        module.entry_points.iter().map(|entry| entry.derivative_groups == Some(DerivativeGroups::Quads)).collect_vec();
    invocation_ids::compute(module, context, &has_squares, Some(index_in_squares))?;
    module.rewrite(|b, inst| {
        let is_derivative = is_lowered[b.function.id] && inst.takes_derivatives();
        Ok(if is_derivative { Rewrite::Replace(lower(b, inst)) } else { Rewrite::Keep })
    })
}

fn check_size(module: &Module, entry: &EntryPoint) -> Result {
    let Some(size) = entry.workgroup_size else { return Ok(()) };
    let [x, y, z] = size.map(|len| module.default_length(len).unwrap_or(0));
    let is_whole = match entry.derivative_groups {
        Some(DerivativeGroups::Quads) => x.is_multiple_of(2) && y.is_multiple_of(2),
        Some(DerivativeGroups::Linear) | None => x.wrapping_mul(y).wrapping_mul(z).is_multiple_of(4),
    };
    // The host may yet set a size that does divide.
    if is_whole || module.fixed_workgroup_len(entry).is_none() {
        return Ok(());
    }
    Err(module.invalid(module.line_of_entry_point(entry), "the workgroup does not divide into its derivative groups"))
}

fn lower(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    if let Some(op) = ImageOp::decode(inst) {
        let op = with_gradients(b, op);
        return b.image_op(op, inst.ty);
    }
    let [value] = inst.operands();
    match inst.op {
        Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => derivative(b, value, Axis::X),
        Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => derivative(b, value, Axis::Y),
        Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => {
            let [x, y] = [Axis::X, Axis::Y].map(|axis| {
                let change = derivative(b, value, axis);
                b.math(Math::FAbs, &[change])
            });
            b.binary(Op::FAdd, x, y)
        }
        other => unreachable!("the pass `support` refuses {other:?} in a kernel"),
    }
}

/// The fine derivative, which may also stand for the coarse one.
fn derivative(b: &mut Builder<'_>, value: ValueId, axis: Axis) -> ValueId {
    let (scope, direction) = (b.uint(Scope::Subgroup as u32), b.uint(axis as u32 - 1));
    let neighbour = b.op(Op::GroupNonUniformQuadSwap, b.type_of(value), &[scope, value, direction]);
    let lane = b.read_built_in(BuiltIn::SubgroupLocalInvocationId, 1);
    let side = b.binary_with(Op::BitwiseAnd, lane, axis as u64);
    let is_first = b.compare_with(Op::IEqual, side, 0);
    let (forwards, backwards) = (b.binary(Op::FSub, neighbour, value), b.binary(Op::FSub, value, neighbour));
    b.select(is_first, forwards, backwards)
}

fn with_gradients(b: &mut Builder<'_>, op: ImageOp) -> ImageOp {
    let image = b.image(b.type_of(op.image)).expect("a verified image operand");
    let point = b.slice(op.coordinate, 0, image.coordinates());
    let mut gradients = [Axis::X, Axis::Y].map(|axis| derivative(b, point, axis));
    if let Some(bias) = op.bias {
        // Each level has texels twice as wide.
        let factor = b.math(Math::Exp2, &[bias]);
        let factors = b.broadcast(factor, image.coordinates());
        gradients = gradients.map(|gradient| b.binary(Op::FMul, gradient, factors));
    }
    let explicit = if op.reference.is_some() { Op::ImageSampleDrefExplicitLod } else { Op::ImageSampleExplicitLod };
    ImageOp { op: explicit, bias: None, gradients: Some(gradients.into()), ..op }
}

/// The index that an invocation has by rows of `width`, when the threads go square by square.
fn index_in_squares(b: &mut Builder<'_>, [width, ..]: [ValueId; 3]) -> ValueId {
    let thread = b.read_built_in(BuiltIn::LocalInvocationIndex, 1);
    let two_rows = b.binary_with(Op::IMul, width, 2);
    let within = b.binary(Op::UMod, thread, two_rows);
    let start = b.binary(Op::ISub, thread, within);

    let (square, corner) = (b.binary_with(Op::UDiv, within, 4), b.binary_with(Op::UMod, within, 4));
    let (left, right) = (b.binary_with(Op::IMul, square, 2), b.binary_with(Op::UMod, corner, 2));
    let (column, row) = (b.binary(Op::IAdd, left, right), b.binary_with(Op::UDiv, corner, 2));
    let below = b.binary(Op::IMul, row, width);
    let offset = b.binary(Op::IAdd, below, column);
    b.binary(Op::IAdd, start, offset)
}
