//! Buffers, textures and samplers as parameters, and in argument buffers.

use super::Printer;
use super::stage_io::Slot;
use super::{push_assertions, textures};
use crate::compiler::ir::{Coherence, ValueId};
use crate::compiler::model::{Access, ArgumentBuffer, Count, MslSlot, Resource, ResourceKind};
use crate::compiler::targets::msl::storage_textures::own_kind;

/// The argument buffer that holds a variable, and the first of this module's variables in it.
pub(super) fn argument_buffer_of(p: &Printer<'_>, variable: ValueId) -> Option<(ArgumentBuffer, ValueId)> {
    let set_of = |id: ValueId| {
        p.context.resource(p.module, id).filter(|own| matches!(own.msl, Some(MslSlot::Argument(_)))).map(|own| own.set)
    };
    let set = set_of(variable)?;
    let buffer = p.context.interface.argument_buffers.iter().find(|buffer| buffer.set == set)?;
    Some((*buffer, p.module.globals.iter().copied().find(|&id| set_of(id) == Some(set))?))
}

fn struct_name(buffer: ArgumentBuffer) -> String {
    format!("DescriptorSet{}", buffer.set)
}

/// The address space of a storage buffer, or of what an address leads to.
pub(super) fn device_space(p: &mut Printer<'_>, coherence: Coherence) -> &'static str {
    if coherence == Coherence::None {
        return "device";
    }
    p.require((3, 2));
    "coherent(device) device"
}

/// The type of one element. For a buffer it is what a pointer or reference leads to.
fn element_type(p: &mut Printer<'_>, resource: &Resource, variable: Option<ValueId>) -> String {
    let coherence = variable.map_or(Coherence::None, |id| p.module.global(id).coherence);
    let ResourceKind::Buffer { storage, .. } = resource.kind else {
        let own = variable.map(|id| own_kind(p.module, id, &resource.kind));
        return textures::handle_type(p, own.as_ref().unwrap_or(&resource.kind), coherence);
    };
    let space = match storage {
        None => "constant",
        Some(Access::Read) => &format!("const {}", device_space(p, coherence)),
        Some(Access::Write | Access::ReadWrite) => device_space(p, coherence),
    };
    format!(
        "{space} {}",
        variable.map_or_else(|| "uint".into(), |id| p.type_name(p.module.innermost(p.module.pointee(id))))
    )
}

/// Declares each argument buffer that the module uses, and makes its resources members of it.
pub(super) fn argument_buffers(p: &mut Printer<'_>) {
    let module = p.module;
    for &first in &module.globals {
        let Some((buffer, _)) = argument_buffer_of(p, first).filter(|&(_, own)| own == first) else { continue };
        let (name, instance) = (struct_name(buffer), p.names.global(&format!("set{}", buffer.set)));
        let (mut members, mut offsets) = (String::new(), Vec::new());
        for (index, resource) in p.context.interface.resources.iter().enumerate() {
            let (Some(MslSlot::Argument(offset)), true) = (resource.msl, resource.set == buffer.set) else { continue };
            // What this module does not use still keeps its place.
            let variable = module.globals.iter().copied().find(|&id| module.global(id).resource == Some(index));
            let member = variable.map_or_else(|| format!("_unused{offset}"), |id| p.name_of(id));
            members += &format!("    {};\n", member_declaration(p, resource, variable, &member, offset / 8));
            let is_pointer = matches!(resource.kind, ResourceKind::Buffer { .. }) && resource.count == Count::One;
            let place = if is_pointer { format!("(*{instance}.{member})") } else { format!("{instance}.{member}") };
            if let Some(variable) = variable {
                p.bind(variable, place);
            }
            offsets.push((member, offset));
        }
        p.structs += &format!("\nstruct {name} {{\n{members}}};\n");
        let offsets = offsets.iter().map(|(member, offset)| (member.as_str(), *offset));
        push_assertions(&mut p.structs, &name, buffer.size, offsets);
        p.renamed_parameters.insert(first, instance);
        // From this version on an argument buffer is a plain struct that the host fills.
        p.require((3, 0));
    }
}

fn member_declaration(
    p: &mut Printer<'_>,
    resource: &Resource,
    variable: Option<ValueId>,
    name: &str,
    id: u32,
) -> String {
    let is_buffer = matches!(resource.kind, ResourceKind::Buffer { .. });
    let element = element_type(p, resource, variable) + if is_buffer { "*" } else { "" };
    let order = raster_order(resource, p.module.entry_points.iter().any(|entry| entry.interlock.is_some()));
    match resource.count {
        Count::One => format!("{element} {name} [[id({id}){order}]]"),
        Count::Array(len) if is_buffer => format!("{element} {name} [[id({id}){order}]] [{len}]"),
        Count::Array(len) => format!("array<{element}, {len}> {name} [[id({id}){order}]]"),
        Count::Unsized => {
            if !order.is_empty() {
                p.refuse("an unsized array of writable resources under fragment shader interlock", "give it a length");
            }
            let holder = p.names.global(&format!("{name}_element"));
            p.structs += &format!("\nstruct {holder} {{\n    {element} value;\n}};\n");
            format!("const device {holder}* {name} [[id({id})]]")
        }
    }
}

/// What to add to a resource's attributes, so that overlapping fragments take turns on it.
pub(super) fn raster_order(resource: &Resource, is_interlocked: bool) -> &'static str {
    if is_interlocked && resource.kind.is_writable() { ", raster_order_group(0)" } else { "" }
}

/// A resource or argument buffer as a parameter.
pub(super) fn parameter(p: &mut Printer<'_>, variable: ValueId, resource: &Resource) -> Slot {
    if let Some((buffer, _)) = argument_buffer_of(p, variable) {
        let ty = format!("constant {}&", struct_name(buffer));
        return Slot::new(&ty, p.parameter_for(variable), &format!("buffer({})", buffer.slot));
    }
    let element = element_type(p, resource, Some(variable));
    let handle = match resource.count {
        Count::Array(len) => format!("array<{element}, {len}>"),
        Count::One | Count::Unsized => element.clone(),
    };
    let (ty, attribute) = match resource.msl {
        Some(MslSlot::Texture(slot)) => (handle, format!("texture({slot})")),
        Some(MslSlot::Sampler(slot)) => (handle, format!("sampler({slot})")),
        Some(MslSlot::Buffer(slot)) => {
            let reference = if resource.kind == ResourceKind::AccelerationStructure { "" } else { "&" };
            (element + reference, format!("buffer({})", slot + p.module.global(variable).element.unwrap_or(0)))
        }
        Some(MslSlot::Color(index)) => {
            p.require((2, 3));
            (p.type_name(p.module.pointee(variable)).to_string(), format!("color({index})"))
        }
        Some(MslSlot::Argument(_)) | None => (handle, String::new()),
    };
    Slot::new(&ty, p.name_of(variable), &attribute)
}
