//! Texture types and operations.

use super::{Msl, Printer};
use crate::compiler::ir::{Coherence, Dim, Image, ImageOp, Inst, Op, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Access, Dimension, ResourceKind, SampleType};
use crate::compiler::targets::msl::storage_textures::lacking_format;
use crate::compiler::text::Dialect;
use crate::compiler::text::values::COMPONENTS;
use crate::layout::Scalar;

pub(super) fn handle_type(p: &mut Printer<'_>, kind: &ResourceKind, coherence: Coherence) -> String {
    let (family, dimension, multisampled, scalar, access) = match *kind {
        ResourceKind::Texture { dimension, sample, multisampled } => match sample {
            SampleType::Depth => ("depth", dimension, multisampled, Scalar::F32, ""),
            SampleType::Sint => ("texture", dimension, multisampled, Scalar::I32, ""),
            SampleType::Uint => ("texture", dimension, multisampled, Scalar::U32, ""),
            SampleType::Float | SampleType::UnfilterableFloat => ("texture", dimension, multisampled, Scalar::F32, ""),
        },
        ResourceKind::StorageTexture { dimension, scalar, access, .. } => match access {
            Access::Read => ("texture", dimension, false, scalar, ", access::read"),
            Access::Write => ("texture", dimension, false, scalar, ", access::write"),
            Access::ReadWrite => ("texture", dimension, false, scalar, ", access::read_write"),
        },
        ResourceKind::AccelerationStructure => return super::ray_queries::structure_type(p),
        ResourceKind::Sampler(_) => return "sampler".to_owned(),
        ResourceKind::Buffer { .. } => unreachable!("a buffer is no handle"),
    };
    let (shape, version) = match dimension {
        Dimension::D1 => ("1d", (0, 0)),
        Dimension::D2 if multisampled => ("2d_ms", (0, 0)),
        Dimension::D2 => ("2d", (0, 0)),
        Dimension::D2Array if multisampled => ("2d_ms_array", (2, 3)),
        Dimension::D2Array => ("2d_array", (0, 0)),
        Dimension::D3 => ("3d", (0, 0)),
        Dimension::Cube => ("cube", (0, 0)),
        Dimension::CubeArray => ("cube_array", (0, 0)),
        Dimension::Buffer => ("_buffer", (2, 1)),
    };
    p.require(version);
    let coherence = if coherence == Coherence::None {
        ""
    } else {
        p.require((3, 2));
        ", memory_coherence_device"
    };
    format!("{family}{shape}<{}{access}{coherence}>", Msl::numeric_name(p, scalar, 1))
}

fn has_levels(image: Image) -> bool {
    !image.storage && !image.multisampled && !matches!(image.dim, Dim::Dim1D | Dim::DimBuffer)
}

/// The arguments that address a texel by integers.
pub(super) fn texel_address(p: &mut Printer<'_>, image: Image, coordinate: ValueId) -> Vec<String> {
    let (point, layer) = p.split_layer(image, coordinate);
    let point = format!("{}({point})", Msl::numeric_name(p, Scalar::U32, image.coordinates()));
    [point].into_iter().chain(layer.map(|layer| format!("uint({layer})"))).collect_vec()
}

pub(super) fn operation(p: &mut Printer<'_>, inst: &Inst) -> String {
    let Some(op) = ImageOp::decode(inst) else { return query(p, inst) };
    let texture = p.texture(op.image);
    let (name, image) = (&texture.name, texture.image);
    let mut args = op.texel.map(|texel| p.value(texel)).into_iter().chain(texture.sampler.clone()).collect_vec();
    if op.uses_sampler() {
        let (point, layer) = p.split_layer(image, op.coordinate);
        args.extend([point].into_iter().chain(layer.map(|layer| format!("uint(max(rint({layer}), 0.0f))"))));
        args.extend(op.reference.map(|reference| p.value(reference)));
        args.extend(sampling_options(p, image, texture.is_depth(), &op));
    } else {
        args.extend(texel_address(p, image, op.coordinate));
        let level = op.lod.filter(|_| has_levels(image));
        args.extend(level.or(op.sample).map(|number| format!("uint({})", p.value(number))));
    }
    // Without this a thread need not see what it wrote itself.
    if op.op == Op::ImageRead
        && let Some(kind @ ResourceKind::StorageTexture { access: Access::ReadWrite, .. }) = texture.kind
        && lacking_format(kind).is_none()
    {
        // `fence` is not `const`, and an element or an argument buffer's member is.
        let coherence = p.module.global(p.producers.root(op.image)).coherence;
        let own = if name.contains(['.', '[']) {
            format!("{}({name})", handle_type(p, kind, coherence))
        } else {
            name.clone()
        };
        p.put(&format!("{own}.fence();"));
    }
    let method = match op.op {
        Op::ImageFetch | Op::ImageRead => "read",
        Op::ImageWrite => "write",
        Op::ImageGather => "gather",
        Op::ImageDrefGather => "gather_compare",
        Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod => "sample_compare",
        Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod => "sample",
        other => p.unsupported(other),
    };
    let is_widened = texture.is_depth() && op.reference.is_none() && !op.is_gather();
    let as_texel = |value: String| if is_widened { format!("float4({value}, 0.0f, 0.0f, 1.0f)") } else { value };
    if !op.is_sparse {
        return as_texel(format!("{name}.{method}({})", args.join(", ")));
    }
    p.require((2, 3));
    let color = p.names.local(Some("sparse"));
    p.put(&format!("auto {color} = {name}.sparse_{method}({});", args.join(", ")));
    format!("{}{{int(!{color}.resident()), {}}}", p.type_name(inst.ty), as_texel(format!("{color}.value()")))
}

fn sampling_options(p: &mut Printer<'_>, image: Image, is_depth: bool, op: &ImageOp) -> Vec<String> {
    let mut options = Vec::new();
    if op.min_lod.is_some() {
        p.require((2, 2));
    }
    if op.reference.is_some()
        && (op.bias.or(op.min_lod).is_some()
            || op.gradients.is_some()
            || op.lod.is_some_and(|level| !p.module.is_zero(level)))
    {
        p.require((2, 3));
    }
    options.extend(op.bias.map(|bias| p.call("bias", &[bias]).text));
    options.extend(op.lod.filter(|_| !op.is_gather() && has_levels(image)).map(|level| p.call("level", &[level]).text));
    if let Some((x, y)) = op.gradients {
        let gradient = match image.dim {
            Dim::Dim2D => "gradient2d",
            Dim::Dim3D => "gradient3d",
            other => p.unsupported(other),
        };
        options.push(p.call(gradient, &[x, y]).text);
    }
    options.extend(op.min_lod.map(|level| p.call("min_lod_clamp", &[level]).text));
    let component =
        op.component.and_then(|component| p.module.index(component)).filter(|&index| index != 0 && !is_depth);
    let default_offset = (component.is_some() && image.dim != Dim::DimCube).then(|| "int2(0)".to_owned());
    options.extend(op.const_offset.map(|offset| p.value(offset)).or(default_offset));
    options.extend(component.map(|index| format!("component::{}", COMPONENTS[index as usize])));
    options
}

fn query(p: &mut Printer<'_>, inst: &Inst) -> String {
    let [handle] = inst.operands();
    let texture = p.texture(handle);
    let (name, image) = (&texture.name, texture.image);
    match (inst.op, inst.view()) {
        (Op::ImageQueryLevels, _) if !has_levels(image) => "1u".to_owned(),
        (Op::ImageQueryLevels, _) => format!("{name}.get_num_mip_levels()"),
        (Op::ImageQuerySamples, _) => format!("{name}.get_num_samples()"),
        (_, View::LodQuery { coordinate, .. }) => {
            p.require((2, 3));
            let args = format!("{}, {}", texture.sampler.unwrap_or_default(), p.named(coordinate));
            format!("float2({name}.calculate_clamped_lod({args}), {name}.calculate_unclamped_lod({args}))")
        }
        (Op::ImageQuerySize | Op::ImageQuerySizeLod, View::ImageQuery { level, .. }) => {
            let level = level.filter(|_| has_levels(image)).map(|level| p.named(level));
            let extents = ["width", "height", "depth"].iter().take(image.extents() as usize);
            let sizes = extents.map(|extent| format!("{name}.get_{extent}({})", level.as_deref().unwrap_or_default()));
            let sizes = sizes.chain(image.arrayed.then(|| format!("{name}.get_array_size()"))).collect_vec();
            format!("{}({})", p.type_name(inst.ty), sizes.join(", "))
        }
        (other, _) => p.unsupported(other).to_owned(),
    }
}
