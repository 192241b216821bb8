//! Refuses a program that takes more slots than Metal has.

use crate::compiler::ir::Module;
use crate::compiler::model::{Count, MslSlot, Stage};
use crate::compiler::passes::{Context, Result};

/// What Metal binds to one function.
const BUFFERS: u32 = 31;
const TEXTURES: u32 = 128;
const SAMPLERS: u32 = 16;

pub(super) fn check(module: &Module, context: &Context<'_>) -> Result {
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
