//! Refuses what Metal has in general, but not that much of, or not in that combination.

use super::storage_textures::{lacking_format, own_kind};
use crate::compiler::ir::{BuiltIn, EntryPoint, Line, Module, ValueId};
use crate::compiler::model::{Count, MslSlot, Stage};
use crate::compiler::passes::{Context, Result};

/// What Metal binds to one function.
const BUFFERS: u32 = 31;
const TEXTURES: u32 = 128;
const SAMPLERS: u32 = 16;
/// The most that any device allows in a threadgroup.
const THREADS: u32 = 1024;

pub(super) fn check(module: &Module, context: &Context<'_>) -> Result {
    check_slots(module, context)?;
    for (entry, usage) in module.entry_points.iter().zip(context.linked_usages) {
        if module.fixed_workgroup_len(entry).is_some_and(|threads| threads > THREADS) {
            let line = module.line_of_entry_point(entry);
            let feature = format!("a workgroup of more than {THREADS} invocations");
            return context.refuse(module, line, &feature, "use a smaller workgroup, and dispatch more of them");
        }
        for (&variable, used) in &usage.0 {
            check_variable(module, context, entry, variable, used.line)?;
        }
    }
    Ok(())
}

fn check_variable(module: &Module, context: &Context<'_>, entry: &EntryPoint, variable: ValueId, line: Line) -> Result {
    if entry.early_fragment_tests && module.global(variable).io.built_in == Some(BuiltIn::FragStencilRefEXT) {
        let help = "remove the write, which comes after the stencil test";
        return context.refuse(module, line, "writing the stencil reference with early fragment tests", help);
    }
    if let Some(resource) = context.resource(module, variable)
        && let Some(format) = lacking_format(&own_kind(module, variable, &resource.kind))
    {
        let feature = format!("reading and writing one {} storage texture", format.name());
        let help = "read from one texture and write to another, or use a format such as rgba16float or r32float";
        return context.refuse(module, line, &feature, help);
    }
    Ok(())
}

fn check_slots(module: &Module, context: &Context<'_>) -> Result {
    let line_of = |index: usize| {
        let variable = module.globals.iter().find(|&&id| module.global(id).resource == Some(index));
        variable.map(|&id| module.declaration_line(id)).unwrap_or_default()
    };
    let refuse = |index: usize, limit: u32, what: &str| {
        let help = "put a descriptor set in an argument buffer, with the setting `argument-buffers`";
        context.refuse(module, line_of(index), &format!("a program with more than {limit} {what}"), help)
    };
    let interface = context.interface;
    for (index, resource) in interface.resources.iter().enumerate() {
        let count = if let Count::Array(len) = resource.count { len } else { 1 };
        match resource.msl {
            Some(MslSlot::Texture(first)) if first.saturating_add(count) > TEXTURES => {
                return refuse(index, TEXTURES, "textures");
            }
            Some(MslSlot::Sampler(first)) if first.saturating_add(count) > SAMPLERS => {
                return refuse(index, SAMPLERS, "samplers");
            }
            _ => {}
        }
    }
    let has_vertex_buffer =
        interface.entry_points.iter().any(|entry| entry.stage == Stage::Vertex && !entry.inputs.is_empty());
    if interface.first_vertex_buffer_slot.saturating_add(has_vertex_buffer.into()) > BUFFERS {
        let last = interface.resources.iter().rposition(|resource| matches!(resource.msl, Some(MslSlot::Buffer(_))));
        return refuse(last.unwrap_or(0), BUFFERS, "buffers, vertex buffers included,");
    }
    Ok(())
}
