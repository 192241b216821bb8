//! Texture types and operations.

use super::Printer;
use crate::compiler::ir::{ImageOp, Inst, Op, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{
    Access, Dimension, Resource, ResourceKind, SampleType, SamplerKind, WgpuFeature, WgslType,
};
use crate::compiler::targets::wgsl::capabilities;
use crate::compiler::text::values::Precedence;

fn shape(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::D1 | Dimension::Buffer => "1d",
        Dimension::D2 => "2d",
        Dimension::D2Array => "2d_array",
        Dimension::D3 => "3d",
        Dimension::Cube => "cube",
        Dimension::CubeArray => "cube_array",
    }
}

pub(super) fn handle_type(p: &mut Printer<'_>, resource: &Resource) -> String {
    match resource.kind {
        ResourceKind::StorageTexture { dimension, format: Some(format), .. }
            if resource.wgsl_type == Some(WgslType::AtomicTexture) =>
        {
            p.enable_native(WgpuFeature::TextureAtomic);
            format!("texture_storage_{}<{}, atomic>", shape(dimension), format.name())
        }
        ResourceKind::AccelerationStructure => {
            p.enable_native(WgpuFeature::ExperimentalRayQuery);
            "acceleration_structure".to_owned()
        }
        ResourceKind::Texture { dimension, sample, multisampled } => {
            let shape = if multisampled { "multisampled_2d" } else { shape(dimension) };
            match sample {
                SampleType::Depth => format!("texture_depth_{shape}"),
                SampleType::Sint => format!("texture_{shape}<i32>"),
                SampleType::Uint => format!("texture_{shape}<u32>"),
                SampleType::Float | SampleType::UnfilterableFloat => format!("texture_{shape}<f32>"),
            }
        }
        ResourceKind::StorageTexture { dimension, format: Some(format), access, .. } => {
            p.dialect.features.extend(capabilities::storage_texture(format, access).unwrap_or_default());
            let access = match access {
                Access::Read => "read",
                Access::Write => "write",
                Access::ReadWrite => "read_write",
            };
            format!("texture_storage_{}<{}, {access}>", shape(dimension), format.name())
        }
        ResourceKind::Sampler(SamplerKind::Comparison) => "sampler_comparison".to_owned(),
        ResourceKind::Sampler(SamplerKind::Filtering | SamplerKind::NonFiltering) => "sampler".to_owned(),
        ResourceKind::StorageTexture { format: None, .. } | ResourceKind::Buffer { .. } => {
            p.unsupported(&resource.kind).to_owned()
        }
    }
}

pub(super) fn operation(p: &mut Printer<'_>, inst: &Inst) -> String {
    let Some(op) = ImageOp::decode(inst) else { return query(p, inst) };
    let texture = p.texture(op.image);
    let is_depth = texture.is_depth();
    let (point, layer) = p.split_layer(texture.image, op.coordinate);
    let mut args = op.component.filter(|_| !is_depth).map(|component| p.value(component)).into_iter().collect_vec();
    args.extend([Some(texture.name), texture.sampler, Some(point)].into_iter().flatten());
    args.extend(layer.map(|layer| if op.uses_sampler() { format!("i32(round({layer}))") } else { layer }));
    let level = match op.lod.filter(|_| op.reference.is_none() && !op.is_gather() && !texture.image.storage) {
        // A depth texture is not filtered, so the nearest level is the one that counts.
        Some(level) if is_depth && op.uses_sampler() => {
            Some(format!("i32(ceil({} + 0.5f)) - 1", p.operand(level, Precedence::Sum)))
        }
        Some(level) => Some(p.value(level)),
        None => (op.op == Op::ImageFetch && op.sample.is_none()).then(|| "0".to_owned()),
    };
    args.extend(level);
    let (dx, dy) = op.gradients.unzip();
    let bias = op.bias.filter(|_| !op.is_gather());
    args.extend(
        [op.reference, bias, dx, dy, op.sample, op.texel, op.const_offset]
            .into_iter()
            .flatten()
            .map(|arg| p.value(arg)),
    );
    let name = match op.op {
        Op::ImageFetch | Op::ImageRead => "Load",
        Op::ImageWrite => "Store",
        Op::ImageGather => "Gather",
        Op::ImageDrefGather => "GatherCompare",
        Op::ImageSampleDrefImplicitLod => "SampleCompare",
        Op::ImageSampleDrefExplicitLod => "SampleCompareLevel",
        Op::ImageSampleImplicitLod if op.bias.is_some() => "SampleBias",
        Op::ImageSampleImplicitLod => "Sample",
        Op::ImageSampleExplicitLod if op.gradients.is_some() => "SampleGrad",
        Op::ImageSampleExplicitLod => "SampleLevel",
        other => p.unsupported(other),
    };
    let call = format!("texture{name}({})", args.join(", "));
    if is_depth && op.reference.is_none() && !op.is_gather() {
        format!("vec4f({call}, 0.0f, 0.0f, 1.0f)")
    } else {
        call
    }
}

fn query(p: &mut Printer<'_>, inst: &Inst) -> String {
    let View::ImageQuery { image, level } = inst.view() else { return p.unsupported(inst.op).to_owned() };
    let texture = p.texture(image);
    let name = &texture.name;
    match inst.op {
        Op::ImageQueryLevels => format!("textureNumLevels({name})"),
        Op::ImageQuerySamples => format!("textureNumSamples({name})"),
        Op::ImageQuerySize | Op::ImageQuerySizeLod => {
            let level = level.map(|level| format!(", {}", p.value(level))).filter(|_| !texture.image.storage);
            let size = format!("textureDimensions({name}{})", level.unwrap_or_default());
            if texture.image.arrayed { format!("vec3u({size}, textureNumLayers({name}))") } else { size }
        }
        other => p.unsupported(other).to_owned(),
    }
}
