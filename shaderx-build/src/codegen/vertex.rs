//! One interleaved struct for each vertex buffer.

use std::collections::BTreeMap;

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{CollectVec, sort_by_key};
use shaderx::compiler::model::{EntryPoint, Member, Type, Varying};
use shaderx::host::VertexFormat;
use shaderx::layout::Scalar;

use super::names::Names;
use super::structs::{RustType, Source, Struct};
use super::types::Types;
use super::{AttributeSettings, VertexSource, foreign, vertex_sharing};

type Settings = BTreeMap<String, AttributeSettings>;

/// Metal wants every attribute and stride on a multiple of this, and WebGPU most.
const ALIGN: u32 = 4;

/// A vertex buffer of one entry point.
pub struct VertexBuffer {
    /// What its slot constants are called after.
    pub label: String,
    /// The name of its struct.
    pub ty: String,
    /// An expression for the layout that the entry point reads it with.
    pub layout: String,
    pub stride: u32,
}

/// The attributes that one buffer holds.
#[derive(Default)]
struct Interleaved {
    /// `Vertex`, `Instance`, or the name that the settings or the shader give it.
    label: String,
    /// The WGSL struct that it is.
    input_struct: Option<String>,
    /// The settings have chosen its label.
    is_named_by_settings: bool,
    per_instance: bool,
    members: Vec<Member>,
    attributes: Vec<Attribute>,
    size: u32,
}

/// One location of a buffer.
#[derive(Clone, Copy, PartialEq)]
pub struct Attribute {
    pub location: u32,
    pub format: VertexFormat,
    pub offset: u32,
}

/// Defines the structs of a vertex entry point. Their names start with `owner`.
///
/// With a `source`, they are that program's, and the entry point reads a part of them.
pub fn define(
    entry: &EntryPoint,
    owner: &str,
    settings: &Settings,
    source: Option<&VertexSource>,
    types: &mut Types<'_>,
) -> Result<Vec<VertexBuffer>, Diagnostic> {
    let prefix = if owner.is_empty() { String::new() } else { Names::default().camel(owner) };
    let mut buffers = Vec::new();
    let Some(source) = source else {
        for buffer in interleave(entry, settings)? {
            buffers.push(buffer.define(&prefix, &buffer.attributes, types)?);
        }
        return Ok(buffers);
    };
    let sharing = vertex_sharing::find(entry, source)?;
    for buffer in interleave(sharing.entry, &source.attributes)? {
        let read = sharing.attributes_in(&buffer.attributes);
        if !read.is_empty() {
            buffers.push(buffer.define(&prefix, &read, types)?);
        }
    }
    Ok(buffers)
}

/// Per-vertex buffers come first, each kind in the order of its first location.
fn interleave(entry: &EntryPoint, settings: &Settings) -> Result<Vec<Interleaved>, Diagnostic> {
    let mut buffers: Vec<Interleaved> = Vec::new();
    for input in &entry.inputs {
        let AttributeSettings { format, per_instance, buffer } = settings_of(input, settings);
        // Members that advance for each instance leave a struct whose others do not.
        let mut siblings = entry.inputs.iter().filter(|other| other.input_struct == input.input_struct);
        let stays = buffer.is_none() && (!per_instance || siblings.all(|it| settings_of(it, settings).per_instance));
        let input_struct = input.input_struct.clone().filter(|_| stays);
        let is_named_by_settings = buffer.is_some();
        let label = buffer.or(input_struct.clone()).unwrap_or_else(|| rate_label(per_instance).to_owned());

        let index = buffers.iter().position(|known| known.label == label).unwrap_or(buffers.len());
        if index == buffers.len() {
            buffers.push(Interleaved {
                label,
                input_struct,
                is_named_by_settings,
                per_instance,
                ..Interleaved::default()
            });
        }
        let buffer = &mut buffers[index];
        if buffer.per_instance != per_instance {
            return Err(Diagnostic::new(format!(
                "the vertex buffer `{}` is both per vertex and per instance",
                buffer.label
            ))
            .help("give all its attributes the same `per-instance`"));
        }
        buffer.push(input, format.as_deref())?;
    }
    sort_by_key(&mut buffers, |buffer| buffer.per_instance);

    // The only struct of its kind is also `Vertex` or `Instance`, as in any other language.
    for per_instance in [false, true] {
        let mut unnamed = buffers.iter_mut().filter(|it| it.per_instance == per_instance && !it.is_named_by_settings);
        if let (Some(only), None) = (unnamed.next(), unnamed.next()) {
            rate_label(per_instance).clone_into(&mut only.label);
        }
    }
    Ok(buffers)
}

fn rate_label(per_instance: bool) -> &'static str {
    if per_instance { "Instance" } else { "Vertex" }
}

/// An attribute's own settings, and those of its struct.
fn settings_of(input: &Varying, settings: &Settings) -> AttributeSettings {
    let mut own = settings.get(&input.name).cloned().unwrap_or_default();
    if let Some(common) = input.input_struct.as_ref().and_then(|name| settings.get(name)) {
        own.format = own.format.or(common.format.clone());
        own.per_instance |= common.per_instance;
        own.buffer = own.buffer.or(common.buffer.clone());
    }
    own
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
            self.attributes.push(Attribute { location, format, offset: self.size });
            self.size += stride;
        }
        Ok(())
    }

    /// Adds the struct, under its own name and its label. `read` has the attributes as the entry point takes them.
    fn define(&self, prefix: &str, read: &[Attribute], types: &mut Types<'_>) -> Result<VertexBuffer, Diagnostic> {
        let label = format!("{prefix}{}", self.label);
        let mut names = self.input_struct.as_deref().into_iter().chain([&*label]).collect_vec();
        names.dedup();
        let mut replacement = None;
        for name in &names {
            replacement = replacement.or(types.replacement_of(name, &self.members, self.size, true)?);
        }
        let ty = match replacement {
            Some(own) => own,
            None => self.define_struct(names[0], types)?,
        };
        for name in names {
            let name = if types.scope.can_name(name, &ty.text) { name.to_owned() } else { format!("{name}Attributes") };
            types.scope.alias(&name, &ty.text, types.draft);
        }

        let has_own_layout = ty.source == Source::Own && read == self.attributes;
        let layout = if has_own_layout { format!("{}::LAYOUT", ty.text) } else { self.layout(read) };
        Ok(VertexBuffer { label, ty: ty.text, layout, stride: self.size })
    }

    fn define_struct(&self, name: &str, types: &mut Types<'_>) -> Result<RustType, Diagnostic> {
        types.allows_simd = foreign::members_allow_simd(&self.members, self.size);
        let fields = types.fields(name, &self.members, self.size)?;
        let layout = self.layout(&self.attributes);
        let doc = if self.per_instance { "The attributes of one instance." } else { "The attributes of one vertex." };
        // Equal buffers are one type, whatever each program calls them.
        let item = Struct { name: "", doc, size: self.size, fields: &fields, distinction: &layout };
        // Shaders that pull vertices from a storage buffer often have a `Vertex` of their own.
        let name = if types.scope.names.is_taken(name) { format!("{name}Attributes") } else { name.to_owned() };
        Ok(types.scope.define_as(&name, &item, types.draft, |name| {
            format!(
                "\nimpl {name} {{\n    /// Its stride, and the location, format and offset of each attribute.\n    \
                 pub const LAYOUT: host::VertexBuffer = {layout};\n}}\n"
            )
        }))
    }

    /// An expression of the type `VertexBuffer`.
    fn layout(&self, attributes: &[Attribute]) -> String {
        let mut text = String::from("host::vertex_buffer! {\n");
        put!(text, "        stride: {},\n        per_instance: {},", self.size, self.per_instance);
        for Attribute { location, format, offset } in attributes {
            put!(text, "        location {location}: {format:?} at {offset},");
        }
        text + "    }"
    }
}

/// The component type, the components at each location, and the number of locations.
pub fn locations(ty: &Type) -> (Scalar, u32, u32) {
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
        let names = readable().map(VertexFormat::name).collect_vec();
        Diagnostic::new(format!("`{name}` is no vertex format for the `{}` attribute `{attribute}`", scalar.name()))
            .help(format!("use one of {}", names.join(", ")))
    })
}
