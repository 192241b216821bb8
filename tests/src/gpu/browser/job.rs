//! A workload as WebGPU's own descriptors in JSON, for `tests/browser/run.js`.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use shaderx::compiler::model::{Program, SamplerKind, Wgsl, WgslFeature};

use crate::chromium::encode;
use crate::gpu::layout::{self, Binding};
use crate::gpu::texture::{Format, Texture};
use crate::gpu::workload::Shader;
use crate::gpu::{Content, Workload, webgpu};

pub fn describe(workload: &Workload, bindings: &[Binding], program: &Program) -> Result<Value, String> {
    let mut features = BTreeSet::new();
    let mut stages = Vec::new();
    for shader in &workload.shaders {
        let wgsl = shader.wgsl(program)?;
        features.extend(wgsl.features.iter().filter_map(|&feature| feature_name(feature)));
        stages.push(stage(workload, shader, wgsl));
    }
    let mut job = json!({
        "features": features,
        "stages": stages,
        "bindings": Vec::from_iter(bindings.iter().map(|it| binding(workload, it))),
        "immediates": workload.immediates().map(encode),
    });
    if workload.is_compute() {
        job["workgroups"] = workload.workgroups.into();
    } else {
        job["draw"] = draw(workload);
    }
    Ok(job)
}

/// `None` for what a device has without being asked.
fn feature_name(feature: WgslFeature) -> Option<&'static str> {
    match feature {
        WgslFeature::ShaderF16 => Some("shader-f16"),
        WgslFeature::ClipDistances => Some("clip-distances"),
        WgslFeature::DualSourceBlending => Some("dual-source-blending"),
        WgslFeature::Subgroups => Some("subgroups"),
        WgslFeature::PrimitiveIndex => Some("primitive-index"),
        WgslFeature::TextureFormatsTier1 => Some("texture-formats-tier1"),
        WgslFeature::TextureFormatsTier2 => Some("texture-formats-tier2"),
        WgslFeature::Immediates => None,
        other => panic!("the runner does not know WebGPU's name for {other:?}"),
    }
}

fn stage(workload: &Workload, shader: &Shader, wgsl: &Wgsl) -> Value {
    let mut constants = Map::new();
    for (key, value) in webgpu::constants(workload, shader) {
        constants.insert(key.to_owned(), value.into());
    }
    json!({ "code": wgsl.source, "entryPoint": shader.entry.wgsl_name, "constants": constants })
}

fn draw(workload: &Workload) -> Value {
    let (scalars, bytes, stride) = workload.attributes();
    let mut attributes = Vec::new();
    for (location, scalar) in scalars {
        let wgpu::VertexAttribute { format, offset, .. } = layout::attribute(location, scalar);
        attributes.push(json!({ "format": lower_case(format), "offset": offset, "shaderLocation": location }));
    }
    let (vertices, instances) = (workload.vertices(), workload.instances());
    let targets = workload.targets();
    json!({
        "vertexLayout": { "arrayStride": stride, "attributes": attributes },
        "vertices": encode(&bytes),
        "targets": Vec::from_iter(targets.iter().map(|target| target.as_ref().map(|it| texture(&it.texture)))),
        "depth": texture(&Texture::attachment(Format::DEPTH, workload.samples)),
        "isDualSource": workload.is_dual_source(),
        "counts": [vertices.len(), instances.len(), vertices.start, instances.start],
    })
}

fn binding(workload: &Workload, binding: &Binding) -> Value {
    let (kind, layout) = binding_type(binding.layout.ty);
    let mut visibility = 0;
    for (stage, bit) in
        [(wgpu::ShaderStages::VERTEX, 1), (wgpu::ShaderStages::FRAGMENT, 2), (wgpu::ShaderStages::COMPUTE, 4)]
    {
        if binding.layout.visibility.contains(stage) {
            visibility |= bit;
        }
    }
    let content = match *binding.content {
        Content::Buffer(ref bytes) => json!({ "buffer": encode(bytes) }),
        Content::Texture(ref it) => json!({ "texture": texture(it) }),
        Content::Sampler { kind, repeats } => json!({ "sampler": sampler(kind, repeats) }),
    };
    json!({
        "group": binding.set,
        "layout": { "binding": binding.layout.binding, "visibility": visibility, kind: layout },
        "content": content,
        "isWritable": workload.is_writable(binding.key.0),
    })
}

/// The member of a `GPUBindGroupLayoutEntry`, and its value.
fn binding_type(ty: wgpu::BindingType) -> (&'static str, Value) {
    match ty {
        wgpu::BindingType::Buffer { ty, min_binding_size, .. } => {
            let ty = match ty {
                wgpu::BufferBindingType::Uniform => "uniform",
                wgpu::BufferBindingType::Storage { read_only: true } => "read-only-storage",
                wgpu::BufferBindingType::Storage { read_only: false } => "storage",
            };
            ("buffer", json!({ "type": ty, "minBindingSize": min_binding_size.map_or(0, u64::from) }))
        }
        wgpu::BindingType::Texture { sample_type, view_dimension, multisampled } => {
            let sample_type = match sample_type {
                wgpu::TextureSampleType::Float { filterable: true } => "float",
                wgpu::TextureSampleType::Float { filterable: false } => "unfilterable-float",
                wgpu::TextureSampleType::Depth => "depth",
                wgpu::TextureSampleType::Sint => "sint",
                wgpu::TextureSampleType::Uint => "uint",
            };
            let view = dimension(view_dimension);
            ("texture", json!({ "sampleType": sample_type, "viewDimension": view, "multisampled": multisampled }))
        }
        wgpu::BindingType::StorageTexture { access, format, view_dimension } => {
            let access = match access {
                wgpu::StorageTextureAccess::ReadOnly => "read-only",
                wgpu::StorageTextureAccess::WriteOnly => "write-only",
                wgpu::StorageTextureAccess::ReadWrite | wgpu::StorageTextureAccess::Atomic => "read-write",
            };
            let (format, view) = (lower_case(format), dimension(view_dimension));
            ("storageTexture", json!({ "access": access, "format": format, "viewDimension": view }))
        }
        wgpu::BindingType::Sampler(kind) => {
            let kind = match kind {
                wgpu::SamplerBindingType::Filtering => "filtering",
                wgpu::SamplerBindingType::NonFiltering => "non-filtering",
                wgpu::SamplerBindingType::Comparison => "comparison",
            };
            ("sampler", json!({ "type": kind }))
        }
        other => panic!("the runner cannot bind {other:?}"),
    }
}

fn texture(texture: &Texture) -> Value {
    let mut levels = Vec::new();
    let mut rest = &texture.bytes[..];
    for level in 0..texture.levels {
        if let Some(bytes) = rest.split_off(..texture.level_bytes(level)) {
            levels.push(json!({ "size": texture.level_size(level), "bytes": encode(bytes) }));
        }
    }
    let view = layout::view_dimension(texture.dimension);
    let shape = match view.compatible_texture_dimension() {
        wgpu::TextureDimension::D1 => "1d",
        wgpu::TextureDimension::D2 => "2d",
        wgpu::TextureDimension::D3 => "3d",
    };
    json!({
        "descriptor": {
            "size": texture.size,
            "dimension": shape,
            "mipLevelCount": texture.levels,
            "sampleCount": texture.samples,
            "format": lower_case(texture.format.wgpu),
            "usage": layout::texture_usage(texture).bits(),
        },
        "viewDimension": dimension(view),
        "texelSize": texture.format.texel_size(),
        "levels": levels,
        "painter": texture.painter(),
    })
}

fn sampler(kind: SamplerKind, repeats: bool) -> Value {
    let address_mode = if repeats { "repeat" } else { "clamp-to-edge" };
    let filter = if kind == SamplerKind::NonFiltering { "nearest" } else { "linear" };
    let mut sampler = json!({
        "addressModeU": address_mode,
        "addressModeV": address_mode,
        "addressModeW": address_mode,
        "magFilter": filter,
        "minFilter": filter,
        "mipmapFilter": filter,
    });
    if kind == SamplerKind::Comparison {
        sampler["compare"] = "less".into();
    }
    sampler
}

fn dimension(dimension: wgpu::TextureViewDimension) -> &'static str {
    match dimension {
        wgpu::TextureViewDimension::D1 => "1d",
        wgpu::TextureViewDimension::D2 => "2d",
        wgpu::TextureViewDimension::D2Array => "2d-array",
        wgpu::TextureViewDimension::D3 => "3d",
        wgpu::TextureViewDimension::Cube => "cube",
        wgpu::TextureViewDimension::CubeArray => "cube-array",
    }
}

/// WebGPU's name for one of wgpu's formats.
fn lower_case(format: impl std::fmt::Debug) -> String {
    format!("{format:?}").to_lowercase()
}
