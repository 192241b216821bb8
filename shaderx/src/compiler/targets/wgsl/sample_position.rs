//! Refuses a shader that counts on its position being its sample's. Browsers give the centre of the pixel.
//!
//! GLSL allows either, and HLSL asks for the sample's only with `sample`. SPIR-V for Vulkan always has the sample's.

use rustc_hash::FxHashSet;

use crate::compiler::WgslDialect;
use crate::compiler::ir::{BuiltIn, EntryPoint, Line, Math, Module, Op, ValueId, View};
use crate::compiler::passes::{Context, Result};

pub(super) fn check(module: &Module, context: &Context<'_>) -> Result {
    if context.options.wgsl_dialect == WgslDialect::Wgpu {
        return Ok(());
    }
    for &variable in &module.globals {
        let io = &module.global(variable).io;
        if io.built_in != Some(BuiltIn::FragCoord) || !(io.interpolation.sample || context.facts.has_no_language) {
            continue;
        }
        for entry in module.entry_points.iter().filter(|entry| runs_per_sample(module, entry)) {
            if let Some(line) = use_of_fraction(module, entry, variable) {
                let help = "round it down, or set `wgsl-dialect = \"wgpu\"` for native wgpu";
                return context.refuse(module, line, "the position of a sample within its pixel", help);
            }
        }
    }
    Ok(())
}

fn runs_per_sample(module: &Module, entry: &EntryPoint) -> bool {
    entry.static_uses.iter().any(|&variable| module.global(variable).io.built_in == Some(BuiltIn::SampleId))
}

/// The first line that does more with X or Y than pass it on or round it down.
fn use_of_fraction(module: &Module, entry: &EntryPoint, position: ValueId) -> Option<Line> {
    let mut copies = FxHashSet::from_iter([position]);
    let mut found = None;
    for function in module.reachable(entry.function) {
        function.visit(|inst| {
            if !inst.args.iter().any(|operand| copies.contains(operand)) {
                return;
            }
            let is_z_or_w = |whole: ValueId, index: Option<u32>| {
                let ty = if whole == position { module.pointee(whole) } else { module.type_of(whole) };
                ty == module.pointee(position) && index >= Some(2)
            };
            match inst.view() {
                View::AccessChain { base, indices: &[index] } if is_z_or_w(base, module.index(index)) => {}
                View::Extract { composite, path: &[index] } if is_z_or_w(composite, Some(index)) => {}
                View::Load { .. } | View::AccessChain { .. } | View::Extract { .. } => copies.extend(inst.id),
                // One of four components could move X to where Z is.
                View::Shuffle { .. } | View::Construct { .. } if inst.ty != module.pointee(position) => {
                    copies.extend(inst.id);
                }
                _ if matches!(inst.op, Op::ConvertFToS | Op::ConvertFToU) || inst.math() == Some(Math::Floor) => {}
                _ => found = found.or(Some(inst.line)),
            }
        });
    }
    found
}
