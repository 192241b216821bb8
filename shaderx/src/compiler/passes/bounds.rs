//! Keeps every index and every texel that is read within range, as WGSL promises.
//!
//! ```text
//! before: x = lights[i].power;
//! after:  x = lights[min(uint(i), arrayLength(lights) - 1)].power;
//! ```
//!
//! A store to a texel that is not there does nothing on any target, so it needs no check.

use super::{Result, spec_operations};
use crate::compiler::input::Facts;
use crate::compiler::ir::{Builder, ImageOp, Inst, Length, List, Math, Module, Op, Rewrite, Type, ValueId, View};
use crate::layout::Scalar;

pub(super) fn run(module: &mut Module, facts: &Facts) -> Result {
    if !facts.has_wgsl_guarantees {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let clamped = match inst.view() {
            View::AccessChain { base, indices } => clamp_chain(b, base, indices),
            View::ExtractDynamic { vector, index } => {
                let last = b.shape(vector).1 - 1;
                let last = b.uint(last);
                let index = at_most(b, index, last);
                Some(b.index_value(vector, &[index]))
            }
            _ if matches!(inst.op, Op::ImageFetch | Op::ImageRead) => clamp_texel(b, inst),
            _ if inst.op == Op::ImageQuerySizeLod => {
                let [texture, level] = inst.operands();
                let level = clamp_level(b, texture, level);
                Some(b.image_size(texture, Some(level)))
            }
            _ => None,
        };
        Ok(clamped.map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

/// Read as unsigned, a negative index is too large.
fn at_most(b: &mut Builder<'_>, index: ValueId, last: ValueId) -> ValueId {
    let index = b.resize(index, Scalar::U32);
    b.math(Math::UMin, &[index, last])
}

fn below(b: &mut Builder<'_>, index: ValueId, count: ValueId) -> ValueId {
    let last = b.binary_with(Op::ISub, count, 1);
    at_most(b, index, last)
}

/// `None` if every index is known to be in range.
fn clamp_chain(b: &mut Builder<'_>, base: ValueId, indices: &[ValueId]) -> Option<ValueId> {
    let mut clamped = List::from(indices);
    let mut ty = b.pointee(base);
    for (position, &index) in indices.iter().enumerate() {
        let constant = b.index(index);
        match b.ty(ty) {
            // Every array has one element, even in the least buffer that can be bound.
            _ if constant == Some(0) => {}
            // An array of resources, whose length only the host knows.
            Type::Array { len: Length::Runtime, .. } if position == 0 => {}
            Type::Array { len: Length::Runtime, .. } => {
                let block = b.chain(base, &clamped[..position - 1]);
                let len = b.array_length(block);
                clamped[position] = below(b, index, len);
            }
            Type::Array { len: Length::Constant(len), .. } => {
                let len = spec_operations::value_of(b, len);
                let len = b.resize(len, Scalar::U32);
                clamped[position] = below(b, index, len);
            }
            // The pass `pointers` has seen to these.
            _ if constant.is_some() => {}
            _ => {
                let last = b.part_count(ty)? - 1;
                let last = b.uint(last);
                clamped[position] = at_most(b, index, last);
            }
        }
        ty = b.indexed(ty, index);
    }
    (*clamped != *indices).then(|| b.chain(base, &clamped))
}

fn clamp_level(b: &mut Builder<'_>, texture: ValueId, level: ValueId) -> ValueId {
    if b.is_zero(level) {
        return level;
    }
    let word = b.scalar(Scalar::U32);
    let levels = b.op(Op::ImageQueryLevels, word, &[texture]);
    below(b, level, levels)
}

fn clamp_texel(b: &mut Builder<'_>, read: &Inst) -> Option<ValueId> {
    let mut op = ImageOp::decode(read)?;
    op.lod = op.lod.map(|level| clamp_level(b, op.image, level));
    if let Some(sample) = op.sample.filter(|&sample| !b.is_zero(sample)) {
        let word = b.scalar(Scalar::U32);
        let samples = b.op(Op::ImageQuerySamples, word, &[op.image]);
        op.sample = Some(below(b, sample, samples));
    }
    // The size ends with the number of layers, as the coordinate does with the layer.
    let size = b.image_size(op.image, op.lod);
    op.coordinate = below(b, op.coordinate, size);
    let (operands, literals) = op.encode();
    Some(b.emit(op.op, b.type_of(read.result()), &operands, &literals))
}
