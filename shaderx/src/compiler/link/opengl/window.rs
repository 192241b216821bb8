//! Makes Y run up the window, as it does in OpenGL. On the targets it runs down.
//!
//! ```text
//! before: gl_FragCoord.y                              dFdy(x)
//! after:  render_target.height - gl_FragCoord.y      -dFdy(x)
//! ```
//!
//! Under `flip-y` the picture is drawn upside down, and so Y runs up it already.

use crate::compiler::Diagnostic;
use crate::compiler::input::{FragCoordLayout, OpenglFacts};
use crate::compiler::ir::{Builder, BuiltIn, Inst, Math, Module, Op, Rewrite, ValueId, View};
use crate::compiler::link::Unit;

pub(super) fn apply(unit: &mut Unit, flip_y: bool) -> Result<(), Diagnostic> {
    let Some(OpenglFacts { frag_coord, render_target, depth_range, .. }) = unit.facts.opengl else { return Ok(()) };
    let module = &mut unit.module;
    let height = render_target.filter(|_| frag_coord.starts_at_top == flip_y && reads_frag_coord_y(module));
    module.rewrite(|b, inst| Ok(rewrite(b, inst, frag_coord, height, flip_y)))?;

    // The host is asked only for what the code reads.
    let is_used = module.used_from(module.entry_points[0].function);
    for block in [render_target, depth_range].into_iter().flatten().filter(|&block| !is_used[block]) {
        unit.forget(block);
    }
    Ok(())
}

/// `height` is the block that has it, if `gl_FragCoord` counts from the other edge.
fn rewrite(
    b: &mut Builder<'_>,
    inst: &mut Inst,
    layout: FragCoordLayout,
    height: Option<ValueId>,
    flip_y: bool,
) -> Rewrite {
    if let View::Load { pointer } = inst.view() {
        let (variable, indices) = b.path(pointer);
        let indices = indices.to_vec();
        let value = match b.as_global(variable).and_then(|global| global.io.built_in) {
            Some(BuiltIn::FragCoord) if height.is_some() || layout.has_whole_centers => {
                frag_coord(b, variable, height, layout.has_whole_centers)
            }
            Some(BuiltIn::SamplePosition) if !flip_y => mirrored_in_square(b, variable),
            // OpenGL counts this one from the top too.
            Some(BuiltIn::PointCoord) if flip_y => mirrored_in_square(b, variable),
            _ => return Rewrite::Keep,
        };
        return Rewrite::Replace(b.index_value(value, &indices));
    }
    if flip_y {
        return Rewrite::Keep;
    }
    if matches!(inst.op, Op::DPdy | Op::DPdyFine | Op::DPdyCoarse) {
        let downwards = b.op(inst.op, inst.ty, &inst.args);
        return Rewrite::Replace(b.op(Op::FNegate, inst.ty, &[downwards]));
    }
    if inst.math() == Some(Math::InterpolateAtOffset) {
        let [_interpolant, offset] = inst.operands_mut();
        let (x, y) = (b.extract(*offset, 0), b.extract(*offset, 1));
        let y = b.op(Op::FNegate, b.type_of(y), &[y]);
        *offset = b.concatenate(&[x, y]);
    }
    Rewrite::Keep
}

fn frag_coord(b: &mut Builder<'_>, variable: ValueId, height: Option<ValueId>, has_whole_centers: bool) -> ValueId {
    let position = b.load(variable);
    let mut parts = [0, 1, 2, 3].map(|index| b.extract(position, index));
    if let Some(block) = height {
        let pointer = b.chain_at(block, &[0]);
        let height = b.load(pointer);
        parts[1] = b.binary(Op::FSub, height, parts[1]);
    }
    if has_whole_centers {
        let ty = b.type_of(parts[0]);
        let half = b.float(ty, 0.5);
        for part in &mut parts[..2] {
            *part = b.binary(Op::FSub, *part, half);
        }
    }
    b.concatenate(&parts)
}

/// A point of the unit square, with Y from the other edge.
fn mirrored_in_square(b: &mut Builder<'_>, variable: ValueId) -> ValueId {
    let point = b.load(variable);
    let (x, y) = (b.extract(point, 0), b.extract(point, 1));
    let ty = b.type_of(y);
    let one = b.float(ty, 1.0);
    let y = b.binary(Op::FSub, one, y);
    b.concatenate(&[x, y])
}

fn reads_frag_coord_y(module: &Module) -> bool {
    let producers = module.producers();
    // The indices with which a value was loaded from `gl_FragCoord`.
    let indices_of = |value: ValueId| {
        let View::Load { pointer } = producers.get(value)?.view() else { return None };
        let (variable, indices) = producers.path(pointer);
        (module.as_global(variable)?.io.built_in == Some(BuiltIn::FragCoord)).then_some(indices)
    };
    let reads_y = |inst: &Inst| {
        inst.args.iter().any(|&value| match (indices_of(value), inst.view()) {
            (None, _) => false,
            (Some(&[index, ..]), _) => module.index(index).is_none_or(|index| index == 1),
            (Some([]), View::Extract { path, .. }) => path == [1],
            (Some([]), View::Shuffle { first, second, components }) if first == second => {
                components.iter().any(|component| component % 4 == 1)
            }
            (Some([]), _) => true,
        })
    };
    module.find(reads_y).is_some()
}
