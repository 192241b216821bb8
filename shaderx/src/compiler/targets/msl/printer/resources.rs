//! Buffers, textures and samplers as parameters, and in argument buffers.

use super::{assertions, textures};
use crate::compiler::ir::Id;
use crate::compiler::model::{Access, ArgumentBuffer, Count, MslSlot, Resource, ResourceKind};
use crate::compiler::text::Writer;

/// The argument buffer that holds a variable, and the first of this module's variables in it.
pub(super) fn argument_buffer_of(w: &Writer<'_>, variable: Id) -> Option<(ArgumentBuffer, Id)> {
    let set_of = |id: Id| {
        w.context.resource(w.module, id).filter(|own| matches!(own.msl, Some(MslSlot::Argument(_)))).map(|own| own.set)
    };
    let set = set_of(variable)?;
    let buffer = w.context.interface.argument_buffers.iter().find(|buffer| buffer.set == set)?;
    Some((*buffer, w.module.globals.iter().copied().find(|&id| set_of(id) == Some(set))?))
}

fn struct_name(buffer: ArgumentBuffer) -> String {
    format!("DescriptorSet{}", buffer.set)
}

/// The type of one element. For a buffer it is what a pointer or reference leads to.
fn element_type(w: &mut Writer<'_>, resource: &Resource, variable: Option<Id>) -> String {
    let ResourceKind::Buffer { storage, .. } = resource.kind else { return textures::handle_type(w, &resource.kind) };
    let space = match storage {
        None => "constant",
        Some(Access::Read) => "const device",
        Some(_) => "device",
    };
    format!(
        "{space} {}",
        variable.map_or_else(|| "uint".into(), |id| w.type_name(w.module.innermost(w.module.pointee(id))))
    )
}

/// Declares each argument buffer that the module uses, and makes its resources members of it.
pub(super) fn argument_buffers(w: &mut Writer<'_>) {
    let module = w.module;
    for &first in &module.globals {
        let Some((buffer, _)) = argument_buffer_of(w, first).filter(|&(_, own)| own == first) else { continue };
        let (name, instance) = (struct_name(buffer), w.names.global(&format!("set{}", buffer.set)));
        let (mut members, mut offsets) = (String::new(), Vec::new());
        for (index, resource) in w.context.interface.resources.iter().enumerate() {
            let (Some(MslSlot::Argument(offset)), true) = (resource.msl, resource.set == buffer.set) else { continue };
            // What this module does not use still keeps its place.
            let variable = module.globals.iter().copied().find(|&id| module.global(id).resource == Some(index));
            let member = variable.map_or_else(|| format!("_unused{offset}"), |id| w.name_of(id));
            members += &format!("    {};\n", member_declaration(w, resource, variable, &member, offset / 8));
            let is_pointer = matches!(resource.kind, ResourceKind::Buffer { .. }) && resource.count == Count::One;
            let place = if is_pointer { format!("(*{instance}.{member})") } else { format!("{instance}.{member}") };
            variable.into_iter().for_each(|id| w.bind(id, place.clone()));
            offsets.push((member, offset));
        }
        let checks = assertions(&name, buffer.size, offsets.iter().map(|(member, offset)| (member.as_str(), *offset)));
        w.structs += &format!("\nstruct {name} {{\n{members}}};\n{checks}");
        w.carriers.insert(first, instance);
        // From this version on an argument buffer is a plain struct that the host fills.
        w.require((3, 0));
    }
}

fn member_declaration(w: &mut Writer<'_>, resource: &Resource, variable: Option<Id>, name: &str, id: u32) -> String {
    let is_buffer = matches!(resource.kind, ResourceKind::Buffer { .. });
    let element = element_type(w, resource, variable) + if is_buffer { "*" } else { "" };
    let order = raster_order(resource, w.module.entry_points.iter().any(|entry| entry.interlock.is_some()));
    match resource.count {
        Count::One => format!("{element} {name} [[id({id}){order}]]"),
        Count::Array(len) if is_buffer => format!("{element} {name} [[id({id}){order}]] [{len}]"),
        Count::Array(len) => format!("array<{element}, {len}> {name} [[id({id}){order}]]"),
        Count::Unsized => {
            if !order.is_empty() {
                w.refuse("an unsized array of writable resources under fragment shader interlock", "give it a length");
            }
            let holder = w.names.global(&format!("{name}_element"));
            w.structs += &format!("\nstruct {holder} {{\n    {element} value;\n}};\n");
            format!("const device {holder}* {name} [[id({id})]]")
        }
    }
}

/// What to add to a resource's attributes, so that overlapping fragments take turns on it.
pub(super) fn raster_order(resource: &Resource, is_interlocked: bool) -> &'static str {
    if is_interlocked && resource.kind.is_writable() { ", raster_order_group(0)" } else { "" }
}

/// A resource or argument buffer as a parameter, and the attribute that binds it to an entry point.
pub(super) fn parameter(w: &mut Writer<'_>, variable: Id, resource: &Resource) -> (String, String) {
    if let Some((buffer, _)) = argument_buffer_of(w, variable) {
        return (
            format!("constant {}& {}", struct_name(buffer), w.carrier_name(variable)),
            format!("buffer({})", buffer.slot),
        );
    }
    let (element, name) = (element_type(w, resource, Some(variable)), w.name_of(variable));
    let handle = match resource.count {
        Count::Array(len) => format!("array<{element}, {len}> {name}"),
        _ => format!("{element} {name}"),
    };
    match resource.msl {
        Some(MslSlot::Texture(slot)) => (handle, format!("texture({slot})")),
        Some(MslSlot::Sampler(slot)) => (handle, format!("sampler({slot})")),
        Some(MslSlot::Buffer(slot)) => {
            let reference = if resource.kind == ResourceKind::AccelerationStructure { "" } else { "&" };
            (
                format!("{element}{reference} {name}"),
                format!("buffer({})", slot + w.module.global(variable).element.unwrap_or(0)),
            )
        }
        Some(MslSlot::Color(index)) => {
            w.require((2, 3));
            (format!("{} {name}", w.type_name(w.module.pointee(variable))), format!("color({index})"))
        }
        Some(MslSlot::Argument(_)) | None => (handle, String::new()),
    }
}
