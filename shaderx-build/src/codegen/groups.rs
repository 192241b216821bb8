//! A module for each descriptor set: its layout as constants, and its typed bind group for wgpu.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Access, Count, Dimension, Resource, ResourceKind, Role, SampleType, WgslType};

use super::contents::Contents;
use super::draft::{Draft, SetModule};
use super::names::{Names, quoted};
use super::pipelines::Pipeline;
use super::setters::{self, PerDraw};
use super::terms::{self, Term};
use super::visibility::Visible;

/// What a pipeline's layout refers to.
#[derive(Default)]
pub struct Groups {
    /// The sets' modules.
    pub modules: Vec<String>,
    pub immediate_size: u32,
}

/// The text of one set so far.
#[derive(Default)]
struct Group<'a> {
    /// The elements of `Set::bindings`.
    entries: String,
    entry_count: usize,
    key: String,
    /// The declared resources, which are the fields of `Bindings`.
    names: Names,
    fields: Vec<String>,
    declarations: String,
    fields_key: String,
    dynamic_offsets: usize,
    /// What the host sets for each draw, after the declared resources.
    per_draw: Vec<(&'a Role, &'a Contents)>,
}

/// Adds the sets of a pipeline. `contents` has an entry for each resource.
pub fn add(pipeline: &Pipeline, resources: &[Resource], contents: &[Option<Contents>], draft: &mut Draft) -> Groups {
    let mut sets: BTreeMap<u32, Group<'_>> = BTreeMap::new();
    let mut groups = Groups::default();
    for &visible in &pipeline.resources {
        let (resource, contents) = (&resources[visible.resource], contents[visible.resource].as_ref());
        match (&resource.kind, contents) {
            (ResourceKind::Buffer { min_size, .. }, Some(contents)) if resource.wgsl_bindings.is_empty() => {
                groups.immediate_size = min_size.next_multiple_of(4);
                draft.item(&setters::immediates(contents, groups.immediate_size));
            }
            _ => sets.entry(resource.set).or_default().push(resource, contents, visible),
        }
    }
    for (number, group) in sets {
        let name = format!("set{number}");
        draft.set(SetModule {
            name: &name,
            doc: &format!("Descriptor set {number}."),
            key: &format!("{number} {}", group.key),
            layout: &group.layout(number),
            bindings: &group.bindings(),
            bindings_key: &group.fields_key,
        });
        if !group.per_draw.is_empty() {
            let Group { per_draw, fields, dynamic_offsets, .. } = &group;
            draft.item(&PerDraw { set: &name, values: per_draw, fields, dynamic_offsets: *dynamic_offsets }.setter());
        }
        groups.modules.push(name);
    }
    groups
}

fn is_per_draw(resource: &Resource) -> bool {
    matches!(resource.role, Role::PushConstants | Role::DrawParameters)
}

impl<'a> Group<'a> {
    fn push(&mut self, resource: &'a Resource, contents: Option<&'a Contents>, visible: Visible) {
        let (name, kind) = (&resource.name, binding_kind(resource));
        let visibility = Term::Visibility(visible.stages, visible.reloaded);
        let array = match resource.count {
            Count::Array(len) if resource.is_binding_array => format!(".array({len})"),
            _ => resource.wgsl_capacity.map_or_else(String::new, |capacity| format!(".array({capacity})")),
        };
        self.entry_count += resource.wgsl_bindings.len();
        for number in &resource.wgsl_bindings {
            put!(self.entries, "        host::Binding::new(\n            {name:?},\n            {number},");
            put!(self.entries, "            {visibility},\n            {kind},\n        ){array},");
        }

        // A struct says what a buffer is for, whatever the languages call the variable or its block.
        let identity = match contents {
            Some(contents) if contents.is_named => contents.members_key.clone(),
            _ => Names::default().snake(name) + contents.map_or("", |contents| &contents.members_key),
        };
        let Resource { role, count, wgsl_bindings, .. } = resource;
        put!(self.key, "{identity} {role:?} {count:?}{array} {wgsl_bindings:?} {}", terms::without(&kind));

        match contents {
            Some(contents) if is_per_draw(resource) => self.per_draw.push((role, contents)),
            _ => self.push_field(resource, contents),
        }
    }

    fn push_field(&mut self, resource: &Resource, contents: Option<&Contents>) {
        let (field, ty) = (self.names.snake(&resource.name), field_type(resource, contents));
        put!(self.declarations, "        /// {}.\n        pub {field}: {ty},", describe(resource));
        put!(self.fields_key, "{field} {}", contents.map_or("", |contents| &contents.key));
        self.fields.push(field);
        if matches!(resource.kind, ResourceKind::Buffer { dynamic_offset: true, .. }) {
            self.dynamic_offsets += resource.wgsl_bindings.len();
        }
    }

    /// `SET`, and the bind group's type unless a setter binds the set.
    fn layout(&self, number: u32) -> String {
        let mut text = String::from("/// Its bindings, for any WebGPU host.\npub const SET: host::Set = host::Set {\n");
        put!(text, "    number: {number},\n    bindings: &[\n{}    ],\n}};", self.entries);
        if self.per_draw.is_empty() {
            let offsets = match self.dynamic_offsets {
                0 => String::new(),
                count => format!(", dynamic_offsets: {count}"),
            };
            put!(
                text,
                "\nhost::with_wgpu! {{\n    host::gpu::bind_group!(bindings: {}{offsets});\n}}",
                self.entry_count
            );
        }
        text
    }

    /// `Bindings`, if the shader declares any.
    fn bindings(&self) -> String {
        if self.fields.is_empty() {
            return String::new();
        }
        let mut text = String::from("host::with_wgpu! {\n    use host::gpu::{self, wgpu};\n\n");
        put!(text, "    /// What a bind group for this set holds.\n    #[derive(Clone, Debug)]");
        put!(text, "    pub struct Bindings<'a> {{\n{}    }}", self.declarations);
        if self.per_draw.is_empty() {
            put!(text, "\n    gpu::bindings!({});", self.fields.join(", "));
        }
        text + "}\n"
    }
}

/// A sentence about a resource, without its full stop.
pub fn describe(resource: &Resource) -> String {
    let kind = match (&resource.role, &resource.kind) {
        (Role::SplitSampler, _) => "The sampler of a combined image sampler",
        (Role::PushConstants, _) => "The buffer of push constants",
        (Role::DrawParameters, _) => "The uniform buffer with the draw's parameters",
        (Role::BufferSizes { .. }, _) => "The table of buffer sizes",
        (_, ResourceKind::Buffer { storage: None, .. }) => "The uniform buffer",
        (_, ResourceKind::Buffer { .. }) => "The storage buffer",
        (_, ResourceKind::Texture { .. }) => "The texture",
        (_, ResourceKind::StorageTexture { .. }) => "The storage texture",
        (_, ResourceKind::Sampler(_)) => "The sampler",
        (_, ResourceKind::AccelerationStructure) => "The acceleration structure",
        _ => "The resource",
    };
    format!("{kind}, {}", quoted(&resource.name))
}

/// The type of a resource's field in `Bindings`.
fn field_type(resource: &Resource, contents: Option<&Contents>) -> String {
    let one = match (contents, &resource.kind, resource.wgsl_type) {
        (Some(_), ..) if resource.is_binding_array => "wgpu::BufferBinding<'a>".to_owned(),
        (Some(contents), ..) => format!("gpu::BufferBinding<'a, {}>", contents.in_child()),
        (None, ResourceKind::Sampler(_), _) => "&'a wgpu::Sampler".to_owned(),
        (None, _, Some(WgslType::ExternalTexture)) => "&'a wgpu::ExternalTexture".to_owned(),
        (None, _, Some(WgslType::AccelerationStructure)) => "&'a wgpu::Tlas".to_owned(),
        (None, ..) => "&'a wgpu::TextureView".to_owned(),
    };
    match resource.count {
        Count::Array(len) if resource.is_binding_array => format!("&'a [{one}; {len}]"),
        Count::Array(len) => format!("[{one}; {len}]"),
        Count::Unsized => format!("&'a [{one}]"),
        Count::One => one,
    }
}

/// An expression of the type `BindingKind`, with terms.
fn binding_kind(resource: &Resource) -> String {
    const KIND: &str = "host::BindingKind";
    let by_use = |text: &str| if resource.has_open_kind { Term::Open(text) } else { Term::Fixed(text) }.to_string();
    let view = |dimension: Dimension| format!("dimension: host::Dimension::{dimension:?}");
    let (variant, fields) = match resource.kind {
        _ if resource.wgsl_type == Some(WgslType::ExternalTexture) => return format!("{KIND}::ExternalTexture"),
        ResourceKind::AccelerationStructure => return format!("{KIND}::AccelerationStructure"),
        ResourceKind::Sampler(kind) => {
            return format!("{KIND}::Sampler(host::SamplerKind::{})", by_use(&format!("{kind:?}")));
        }
        ResourceKind::Buffer { storage, min_size, dynamic_offset, .. } => {
            let size = format!("min_size: {}", Term::Size(min_size));
            let offset = format!("dynamic_offset: {}", dynamic_offset || is_per_draw(resource));
            let Some(access) = storage else { return format!("{KIND}::UniformBuffer {{ {size}, {offset} }}") };
            let read_only = format!("read_only: {}", access == Access::Read);
            (
                "StorageBuffer",
                vec![size, offset, read_only, format!("is_measured: {}", Term::Flag(resource.is_measured))],
            )
        }
        ResourceKind::Texture { dimension, sample, multisampled } => {
            let sample = match sample {
                SampleType::Sint | SampleType::Uint => format!("{sample:?}"),
                SampleType::Float if multisampled => by_use("UnfilterableFloat"),
                SampleType::Float | SampleType::UnfilterableFloat | SampleType::Depth => by_use(&format!("{sample:?}")),
            };
            let sample = format!("sample: host::SampleType::{sample}");
            ("Texture", vec![view(dimension), sample, format!("multisampled: {multisampled}")])
        }
        ResourceKind::StorageTexture { dimension, format, access, .. } => {
            let format = format.expect("a storage texture without a format is in no pipeline");
            let format = format!("format: host::StorageFormat::{format:?}");
            if resource.wgsl_type == Some(WgslType::AtomicTexture) {
                ("AtomicTexture", vec![view(dimension), format])
            } else {
                ("StorageTexture", vec![view(dimension), format, format!("access: host::Access::{access:?}")])
            }
        }
        _ => unreachable!("a pipeline has only what wgpu can bind"),
    };
    format!("{KIND}::{variant} {{\n                {},\n            }}", fields.join(",\n                "))
}
