//! One interleaved struct for each vertex buffer.

use std::collections::BTreeMap;

use shaderx::compiler::Diagnostic;
use shaderx::compiler::model::{EntryPoint, Member, Type, Varying};
use shaderx::host::VertexFormat;
use shaderx::layout::Scalar;

use super::AttributeSettings;
use super::structs::Struct;
use super::types::Types;

type Settings = BTreeMap<String, AttributeSettings>;

/// Metal wants every attribute and stride on a multiple of this, and WebGPU most.
const ALIGN: u32 = 4;

/// A vertex buffer of one entry point.
pub struct VertexBuffer {
    /// What its slot constants are called after.
    pub label: String,
    /// The name of its struct.
    pub ty: String,
}

/// The attributes that one buffer holds.
#[derive(Default)]
struct Interleaved {
    label: String,
    per_instance: bool,
    members: Vec<Member>,
    /// The lines of `vertex_buffer!`.
    attributes: String,
    size: u32,
}

/// Defines the structs of a vertex entry point, whose names start with `prefix`.
///
/// Per-vertex buffers come first, each kind in the order of its first location.
pub fn define(
    entry: &EntryPoint,
    prefix: &str,
    settings: &Settings,
    types: &mut Types<'_>,
) -> Result<Vec<VertexBuffer>, Diagnostic> {
    let default = AttributeSettings::default();
    let mut buffers: Vec<Interleaved> = Vec::new();
    for attribute in &entry.inputs {
        let AttributeSettings { format, per_instance, buffer } = settings.get(&attribute.name).unwrap_or(&default);
        let name = buffer.as_deref().unwrap_or(if *per_instance { "Instance" } else { "Vertex" });
        let label = format!("{prefix}{name}");
        let index = buffers.iter().position(|known| known.label == label).unwrap_or(buffers.len());
        if index == buffers.len() {
            buffers.push(Interleaved { label, per_instance: *per_instance, ..Interleaved::default() });
        }
        if buffers[index].per_instance != *per_instance {
            return Err(Diagnostic::new(format!("the vertex buffer `{name}` is both per vertex and per instance"))
                .help("give all its attributes the same `per-instance`"));
        }
        buffers[index].push(attribute, format.as_deref())?;
    }
    buffers.sort_by_key(|buffer| buffer.per_instance);
    buffers.iter().map(|buffer| buffer.define(types)).collect()
}

impl Interleaved {
    fn push(&mut self, attribute: &Varying, setting: Option<&str>) -> Result<(), Diagnostic> {
        let (scalar, len, locations) = locations(&attribute.ty);
        let format = match setting {
            Some(name) => named_format(name, &attribute.name, scalar)?,
            None => natural_format(scalar, len).ok_or_else(|| {
                Diagnostic::new(format!("no vertex format holds the `{}` of `{}`", scalar.name(), attribute.name))
                    .help("declare the attribute with 32-bit components")
            })?,
        };
        let (stored, stored_len) = format.stored();
        let value =
            if stored_len == 1 { Type::Scalar(stored) } else { Type::Vector { scalar: stored, len: stored_len } };
        let stride = value.size().next_multiple_of(ALIGN);
        let ty = match attribute.ty {
            Type::Matrix { .. } if (stored, stored_len) == (scalar, len) => attribute.ty.clone(),
            Type::Scalar(_) | Type::Vector { .. } => value,
            _ => Type::Array { element: Box::new(value), len: Some(locations), stride },
        };
        self.members.push(Member::new(&attribute.name, self.size, ty));
        for location in attribute.location..attribute.location + locations {
            put!(self.attributes, "        location {location}: {format:?} at {},", self.size);
            self.size += stride;
        }
        Ok(())
    }

    fn define(&self, types: &mut Types<'_>) -> Result<VertexBuffer, Diagnostic> {
        let Self { label, per_instance, members, attributes, size } = self;
        let fields = types.fields(label, members, *size)?;
        let layout = format!("        stride: {size},\n        per_instance: {per_instance},\n{attributes}");
        // Shaders that pull vertices from a storage buffer often have a `Vertex` of their own.
        let name = if types.scope.names.is_taken(label) { format!("{label}Attributes") } else { label.to_owned() };
        let doc = if *per_instance { "The attributes of one instance." } else { "The attributes of one vertex." };
        let item = Struct { name: &name, doc, size: *size, fields: &fields, distinction: &layout };
        let ty = types.scope.define(&item, types.draft, |name| {
            format!(
                "\nimpl {name} {{\n    /// Its stride, and the location, format and offset of each attribute.\n    \
                 pub const LAYOUT: host::VertexBuffer = host::vertex_buffer! {{\n{layout}    }};\n}}\n"
            )
        });
        Ok(VertexBuffer { label: label.to_owned(), ty: ty.text })
    }
}

/// The component type, the components at each location, and the number of locations.
fn locations(ty: &Type) -> (Scalar, u32, u32) {
    match *ty {
        Type::Scalar(scalar) => (scalar, 1, 1),
        Type::Vector { scalar, len } => (scalar, len, 1),
        Type::Matrix { scalar, columns, rows, .. } => (scalar, rows, columns),
        Type::Array { ref element, len, .. } => {
            let (scalar, components, each) = locations(element);
            (scalar, components, each * len.unwrap_or(1))
        }
        Type::Struct(_) => unreachable!("the model lists a struct's members one by one"),
    }
}

fn is_readable_as(format: VertexFormat, scalar: Scalar) -> bool {
    let read = format.read_as();
    (read.is_float(), read.is_signed()) == (scalar.is_float(), scalar.is_signed())
}

/// Three narrow components have no format, and take the one with four.
fn natural_format(scalar: Scalar, len: u32) -> Option<VertexFormat> {
    let holds = |format: &VertexFormat| format.stored().0 == scalar && format.stored().1 >= len;
    VertexFormat::ALL.iter().copied().find(|format| holds(format) && is_readable_as(*format, scalar))
}

fn named_format(name: &str, attribute: &str, scalar: Scalar) -> Result<VertexFormat, Diagnostic> {
    let readable = || VertexFormat::ALL.iter().copied().filter(|&format| is_readable_as(format, scalar));
    readable().find(|format| format.name() == name).ok_or_else(|| {
        let names: Vec<_> = readable().map(VertexFormat::name).collect();
        Diagnostic::new(format!("`{name}` is no vertex format for the `{}` attribute `{attribute}`", scalar.name()))
            .help(format!("use one of {}", names.join(", ")))
    })
}
