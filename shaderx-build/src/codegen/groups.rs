//! A module for each descriptor set, with its wgpu layout and its typed bind group.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Access, Count, Dimension, Resource, ResourceKind, Role, SampleType, WgslType};
use shaderx::host::Stages;

use super::draft::{Draft, VISIBILITY};
use super::names::{Names, quoted};
use super::pipelines::Pipeline;
use super::types::Contents;

/// What a pipeline's layout refers to.
#[derive(Default)]
pub struct Groups {
    /// The sets' modules.
    pub modules: Vec<String>,
    pub immediate_size: u32,
}

/// The text of one set so far.
#[derive(Default)]
struct Group {
    names: Names,
    fields: Vec<String>,
    declarations: String,
    entries: String,
    visibility: Vec<Stages>,
    dynamic_offsets: usize,
    key: String,
}

/// Adds the sets of a pipeline. `contents` has an entry for each resource.
pub fn add(pipeline: &Pipeline, resources: &[Resource], contents: &[Option<Contents>], draft: &mut Draft) -> Groups {
    let mut sets: BTreeMap<u32, Group> = BTreeMap::new();
    let mut groups = Groups::default();
    for &(index, stages) in &pipeline.resources {
        let (resource, contents) = (&resources[index], contents[index].as_ref());
        match (&resource.kind, contents) {
            (ResourceKind::Buffer { min_size, .. }, Some(contents)) if resource.wgsl_bindings.is_empty() => {
                groups.immediate_size = min_size.next_multiple_of(4);
                draft.item(&immediates(contents));
            }
            _ => sets.entry(resource.set).or_default().push(resource, contents, stages),
        }
    }
    for (set, group) in sets {
        let name = format!("set{set}");
        let key = format!("{name} {} {}", group.key, group.entries);
        draft.shared(&name, &key, &group.visibility, &group.module(set));
        groups.modules.push(name);
    }
    groups
}

fn immediates(contents: &Contents) -> String {
    let ty = contents.in_child.replacen("super::", "", 1);
    format!(
        "\
host::with_wgpu! {{
    /// Sets the push constants, after the pipeline.
    pub fn set_push_constants(pass: &mut dyn host::gpu::Pass, values: &{ty}) {{
        pass.set_immediates(::shaderx::bytemuck::bytes_of(values));
    }}
}}
"
    )
}

impl Group {
    fn push(&mut self, resource: &Resource, contents: Option<&Contents>, stages: Stages) {
        let (count, ty) = (resource.wgsl_bindings.len(), field_type(resource, contents));
        let field = self.names.snake(&resource.name);
        put!(self.declarations, "            /// {}.\n            pub {field}: {ty},", describe(resource));
        put!(self.key, "{field} {:?} {}", resource.count, contents.map_or("", |contents| &contents.key));
        self.fields.push(field);

        let (function, arguments) = entry(resource);
        for binding in &resource.wgsl_bindings {
            let mut entry = format!("gpu::{function}_entry({binding}, {VISIBILITY}{arguments})");
            if let (Count::Array(len), true) = (resource.count, resource.is_binding_array) {
                entry = format!("gpu::array_entry({entry}, {len})");
            }
            put!(self.entries, "                {entry},");
            self.visibility.push(stages);
        }
        if matches!(resource.kind, ResourceKind::Buffer { dynamic_offset: true, .. }) {
            self.dynamic_offsets += count;
        }
    }

    fn module(&self, set: u32) -> String {
        let Self { declarations, entries, .. } = self;
        let fields = self.fields.join(", ");
        let offsets = match self.dynamic_offsets {
            0 => String::new(),
            count => format!(", dynamic_offsets: {count}"),
        };
        format!(
            "\
/// Descriptor set {set} on wgpu. It is empty without shaderx's feature `wgpu`.
pub mod set{set} {{
    ::shaderx::host::with_wgpu! {{
        use ::shaderx::host::{{self, gpu, gpu::wgpu}};

        /// The layout of its bind groups.
        pub const LAYOUT: gpu::GroupLayout = gpu::GroupLayout {{
            set: {set},
            entries: &[
{entries}            ],
        }};

        /// What a bind group for this set holds.
        #[derive(Clone, Debug)]
        pub struct Bindings<'a> {{
{declarations}        }}

        gpu::bind_group!(fields: [{fields}]{offsets});
    }}
}}
"
        )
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
        (Some(contents), ..) => format!("gpu::BufferBinding<'a, {}>", contents.in_child),
        (None, ResourceKind::Sampler(_), _) => "&'a wgpu::Sampler".to_owned(),
        (None, _, Some(WgslType::ExternalTexture)) => "&'a wgpu::ExternalTexture".to_owned(),
        (None, _, Some(WgslType::AccelerationStructure)) => "&'a wgpu::Tlas".to_owned(),
        (None, ..) => "&'a wgpu::TextureView".to_owned(),
    };
    match resource.count {
        Count::Array(len) if resource.is_binding_array => format!("&'a [{one}; {len}]"),
        Count::Array(len) => format!("[{one}; {len}]"),
        _ => one,
    }
}

/// Which of `gpu`'s entry functions describes a resource, and what follows the visibility among its arguments.
fn entry(resource: &Resource) -> (&'static str, String) {
    let view = |dimension: Dimension| format!("wgpu::TextureViewDimension::{dimension:?}");
    let (function, arguments) = match resource.kind {
        _ if resource.wgsl_type == Some(WgslType::ExternalTexture) => return ("external_texture", String::new()),
        ResourceKind::AccelerationStructure => return ("acceleration_structure", String::new()),
        ResourceKind::Buffer { storage, min_size, dynamic_offset, .. } => {
            let ty = match storage {
                None => "Uniform",
                Some(Access::Read) => "Storage { read_only: true }",
                Some(_) => "Storage { read_only: false }",
            };
            ("buffer", format!("wgpu::BufferBindingType::{ty}, {min_size}, {dynamic_offset}"))
        }
        ResourceKind::Texture { dimension, sample, multisampled } => {
            let ty = match sample {
                SampleType::Float if !multisampled => "Float { filterable: true }",
                SampleType::Float | SampleType::UnfilterableFloat => "Float { filterable: false }",
                SampleType::Depth => "Depth",
                SampleType::Sint => "Sint",
                SampleType::Uint => "Uint",
            };
            ("texture", format!("{}, wgpu::TextureSampleType::{ty}, {multisampled}", view(dimension)))
        }
        ResourceKind::StorageTexture { dimension, format, access, .. } => {
            let format = format.expect("a storage texture without a format is in no pipeline");
            let access = match access {
                _ if resource.wgsl_type == Some(WgslType::AtomicTexture) => "Atomic",
                Access::Read => "ReadOnly",
                Access::Write => "WriteOnly",
                Access::ReadWrite => "ReadWrite",
            };
            let view = view(dimension);
            (
                "storage_texture",
                format!("{view}, wgpu::TextureFormat::{format:?}, wgpu::StorageTextureAccess::{access}"),
            )
        }
        ResourceKind::Sampler(kind) => ("sampler", format!("wgpu::SamplerBindingType::{kind:?}")),
        _ => unreachable!("a pipeline has only what wgpu can bind"),
    };
    (function, format!(", {arguments}"))
}
