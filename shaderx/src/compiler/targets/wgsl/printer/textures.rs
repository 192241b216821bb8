//! Texture types and operations.

use crate::compiler::ir::{ImageOp, Inst, Op};
use crate::compiler::model::{Access, Dimension, ResourceKind, SampleType, SamplerKind, WgslFeature};
use crate::compiler::text::Writer;
use crate::compiler::text::values::Level;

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

pub(super) fn handle_type(w: &mut Writer<'_>, kind: &ResourceKind) -> String {
    match *kind {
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
            let (access, tier) = match access {
                Access::Read => ("read", format.tier()),
                Access::Write => ("write", format.tier()),
                Access::ReadWrite => ("read_write", format.read_write_tier().unwrap_or(0)),
            };
            [WgslFeature::TextureFormatsTier1, WgslFeature::TextureFormatsTier2][..tier.into()]
                .iter()
                .for_each(|&tier| w.enable(tier));
            format!("texture_storage_{}<{}, {access}>", shape(dimension), format.name())
        }
        ResourceKind::Sampler(SamplerKind::Comparison) => "sampler_comparison".to_owned(),
        _ => "sampler".to_owned(),
    }
}

pub(super) fn operation(w: &mut Writer<'_>, inst: &Inst) -> String {
    let Some(op) = ImageOp::decode(inst) else { return query(w, inst) };
    let texture = w.texture(op.image);
    let is_depth = texture.is_depth();
    let (point, layer) = w.split_layer(texture.image, op.coordinate);
    let mut args: Vec<String> =
        op.component.filter(|_| !is_depth).map(|component| w.value(component)).into_iter().collect();
    args.extend([Some(texture.name), texture.sampler, Some(point)].into_iter().flatten());
    args.extend(layer.map(|layer| if op.uses_sampler() { format!("i32(round({layer}))") } else { layer }));
    let level = match op.lod.filter(|_| op.reference.is_none() && !op.is_gather() && !texture.image.storage) {
        // A depth texture is not filtered, so the nearest level is the one that counts.
        Some(level) if is_depth && op.uses_sampler() => {
            Some(format!("i32(ceil({} + 0.5f)) - 1", w.operand(level, Level::Sum)))
        }
        Some(level) => Some(w.value(level)),
        None => (op.op == Op::ImageFetch && op.sample.is_none()).then(|| "0".to_owned()),
    };
    args.extend(level);
    let (dx, dy) = op.gradients.unzip();
    let bias = op.bias.filter(|_| !op.is_gather());
    args.extend(
        [op.reference, bias, dx, dy, op.sample, op.texel, op.const_offset]
            .into_iter()
            .flatten()
            .map(|arg| w.value(arg)),
    );
    let name = match op.op {
        Op::ImageFetch | Op::ImageRead => "Load",
        Op::ImageWrite => "Store",
        Op::ImageGather => "Gather",
        Op::ImageDrefGather => "GatherCompare",
        Op::ImageSampleDrefImplicitLod => "SampleCompare",
        Op::ImageSampleDrefExplicitLod => "SampleCompareLevel",
        _ if op.bias.is_some() => "SampleBias",
        _ if op.lod.is_some() => "SampleLevel",
        _ if op.gradients.is_some() => "SampleGrad",
        _ => "Sample",
    };
    let call = format!("texture{name}({})", args.join(", "));
    if is_depth && op.reference.is_none() && !op.is_gather() {
        format!("vec4f({call}, 0.0f, 0.0f, 1.0f)")
    } else {
        call
    }
}

fn query(w: &mut Writer<'_>, inst: &Inst) -> String {
    let texture = w.texture(inst.args[0]);
    let name = &texture.name;
    match inst.op {
        Op::ImageQueryLevels => format!("textureNumLevels({name})"),
        Op::ImageQuerySamples => format!("textureNumSamples({name})"),
        _ => {
            let level =
                inst.args.get(1).map(|&level| format!(", {}", w.value(level))).filter(|_| !texture.image.storage);
            let size = format!("textureDimensions({name}{})", level.unwrap_or_default());
            if texture.image.arrayed { format!("vec3u({size}, textureNumLayers({name}))") } else { size }
        }
    }
}
