//! What is generated for a Metal host: the fields of a stage, and the module `metal` with slots and argument buffers.

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::sort_by_key;
use shaderx::compiler::model::{
    Access, ArgumentBuffer, Count, EntryPoint, Interface, Msl, MslSlot, Resource, ResourceKind, Role,
};
use shaderx::host::metal::CompileOptions;

use super::draft::{Draft, stages_expression};
use super::groups::describe;
use super::names::{Names, quoted};
use super::pipelines::stages_among;
use super::structs::{Field, RustType, Scope, Struct};
use super::vertex::VertexBuffer;

/// Metal's limit for one function, vertex buffers included.
const BUFFER_SLOTS: u32 = 31;

/// The lines of a `Stage` that say how to make its Metal function. `code` is its module's, if that was built.
pub fn stage_fields(entry: &EntryPoint, code: Option<&Msl>) -> String {
    let name = &entry.msl_name;
    let functions = code.and_then(|code| code.functions_of(entry));
    let (for_points, for_triangles) = functions.map_or((name, name), |it| (&it.for_points, &it.for_triangles));
    let (version, options) = code.map_or(((0, 0), CompileOptions::DEFAULT), |code| (code.version, code.options));
    let options = match options {
        CompileOptions::DEFAULT => "CompileOptions::DEFAULT".to_owned(),
        CompileOptions { fast_math, preserve_invariance } => {
            format!("CompileOptions {{ fast_math: {fast_math}, preserve_invariance: {preserve_invariance} }}")
        }
    };
    format!(
        "    msl_entry_point: {name:?},
    msl_entry_point_for_points: {for_points:?},
    msl_entry_point_for_triangles: {for_triangles:?},
    msl_version: {version:?},
    msl_options: host::metal::{options},"
    )
}

/// `vertex_buffers` has the buffers of each entry point.
pub fn add(interface: &Interface, vertex_buffers: &[Vec<VertexBuffer>], draft: &mut Draft) -> Result<(), Diagnostic> {
    let first_vertex_buffer_slot = first_vertex_buffer_slot(interface, vertex_buffers)?;
    draft.open("metal", "Where Metal finds each resource. An array takes consecutive slots.");
    let mut slots = Slots::default();
    for resource in &interface.resources {
        let (kind, slot) = match resource.msl {
            Some(MslSlot::Buffer(slot)) if slot >= first_vertex_buffer_slot => continue,
            Some(MslSlot::Buffer(slot)) => ("buffer", slot),
            Some(MslSlot::Texture(slot)) => ("texture", slot),
            Some(MslSlot::Sampler(slot)) => ("sampler", slot),
            Some(MslSlot::Color(slot)) => ("color", slot),
            Some(MslSlot::Argument(_)) | None => continue,
            Some(other) => unreachable!("shaderx-build is released with shaderx, and knows {other:?}"),
        };
        slots.push(&resource.name, kind, slot, &describe(resource));
    }
    for buffer in &interface.argument_buffers {
        slots.push(
            &format!("set{}", buffer.set),
            "buffer",
            buffer.slot,
            &format!("The argument buffer of set {}", buffer.set),
        );
    }
    for buffers in vertex_buffers {
        for (buffer, slot) in buffers.iter().zip(first_vertex_buffer_slot..) {
            slots.push(&buffer.label, "buffer", slot, &format!("The vertex buffer of {}", quoted(&buffer.ty)));
        }
    }
    if !slots.text.is_empty() {
        draft.item(&slots.text);
    }
    if !interface.argument_buffers.is_empty() {
        draft.item("use ::shaderx::host;\n");
    }
    let mut scope = Scope::new(Names::default());
    for buffer in &interface.argument_buffers {
        add_argument_buffer(interface, buffer, &mut scope, draft);
    }
    draft.close();
    Ok(())
}

/// Where the vertex buffers start. At Metal's limit they take the slot of a table of sizes that no code reads.
fn first_vertex_buffer_slot(interface: &Interface, vertex_buffers: &[Vec<VertexBuffer>]) -> Result<u32, Diagnostic> {
    let most = vertex_buffers.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let mut first = interface.first_vertex_buffer_slot;
    if most == 0 || first + most <= BUFFER_SLOTS {
        return Ok(first);
    }
    for resource in &interface.resources {
        if let (Role::BufferSizes { .. }, Some(MslSlot::Buffer(slot))) = (&resource.role, resource.msl)
            && resource.active_in.is_empty()
        {
            first = slot;
        }
    }
    let needed = first + most;
    if needed <= BUFFER_SLOTS {
        return Ok(first);
    }
    let message =
        format!("with its vertex buffers, the program needs {needed} buffer slots, and Metal has {BUFFER_SLOTS}");
    Err(Diagnostic::new(message).help("make a descriptor set an argument buffer, with the setting `argument-buffers`"))
}

#[derive(Default)]
struct Slots {
    names: Names,
    text: String,
}

impl Slots {
    fn push(&mut self, name: &str, kind: &str, slot: u32, doc: &str) {
        let says_kind = name.to_ascii_lowercase().ends_with(kind);
        let name = self.names.screaming(&if says_kind { name.to_owned() } else { format!("{name}_{kind}") });
        put!(self.text, "/// {doc}: `[[{kind}({slot})]]`.\npub const {name}: usize = {slot};");
    }
}

fn add_argument_buffer(interface: &Interface, buffer: &ArgumentBuffer, scope: &mut Scope, draft: &mut Draft) {
    let ArgumentBuffer { set, size, .. } = *buffer;
    let mut members: Vec<(u32, &Resource)> = Vec::new();
    for resource in interface.resources.iter().filter(|resource| resource.set == set) {
        if let Some(MslSlot::Argument(offset)) = resource.msl {
            members.push((offset, resource));
        }
    }
    sort_by_key(&mut members, |&(offset, _)| offset);

    let mut names = Names::default();
    let mut fields = Vec::new();
    let mut resident = format!("/// What `Set{set}` refers to, and an encoder must be told to use.\n");
    put!(resident, "pub const SET{set}_RESIDENT: &[host::metal::Resident] = &[");
    for (offset, resource) in members {
        let (name, doc) = (names.snake(&resource.name), describe(resource));
        let field = Field { name, comment: None, doc, offset, ty: handle(resource), initial: None };
        put_resident(&mut resident, interface, resource, &field);
        fields.push(field);
    }
    let doc = format!("Descriptor set {set} as a Metal 3 argument buffer.");
    let item = Struct { name: &format!("Set{set}"), doc: &doc, size, fields: &fields, distinction: "arguments" };
    scope.define(&item, draft, |_| String::new());
    draft.item(&(resident + "];\n"));
}

fn handle(resource: &Resource) -> RustType {
    let name = match (&resource.kind, resource.count) {
        (ResourceKind::Buffer { .. }, _) | (_, Count::Unsized) => "BufferAddress",
        (ResourceKind::Sampler(_), _) => "SamplerId",
        (ResourceKind::AccelerationStructure, _) => "AccelerationStructureId",
        _ => "TextureId",
    };
    let one = RustType::builtin(format!("host::metal::{name}"), 8, 8);
    if let Count::Array(len) = resource.count { one.array(len) } else { one }
}

fn put_resident(text: &mut String, interface: &Interface, resource: &Resource, field: &Field) {
    let usage = match resource.kind {
        // A sampler needs no residency, but the buffer of an unsized array of them does.
        ResourceKind::Sampler(_) if resource.count != Count::Unsized => return,
        ResourceKind::Buffer { storage: Some(access), .. } | ResourceKind::StorageTexture { access, .. } => access,
        _ => Access::Read,
    };
    let count = match resource.count {
        Count::One => Some(1),
        Count::Array(len) => Some(len),
        Count::Unsized => None,
    };
    let stages = stages_expression(stages_among(interface, resource.declared_in.iter().copied()));
    let (name, offset) = (field.name.trim_start_matches("r#"), field.offset);
    put!(
        text,
        "    host::metal::Resident {{\n        field: {name:?},\n        offset: {offset},\n        count: {count:?},"
    );
    put!(text, "        usage: host::metal::Usage::{usage:?},\n        stages: {stages},\n    }},");
}
