//! Texture types and operations.

use crate::compiler::ir::{Dim, Id, Image, ImageOp, Inst, Op};
use crate::compiler::model::{Access, Dimension, ResourceKind, SampleType};
use crate::compiler::text::Writer;
use crate::compiler::text::values::COMPONENTS;
use crate::layout::Scalar;

pub(super) fn handle_type(w: &mut Writer<'_>, kind: &ResourceKind) -> String {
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
        ResourceKind::AccelerationStructure => return super::ray_queries::structure_type(w),
        _ => return "sampler".to_owned(),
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
    w.require(version);
    format!("{family}{shape}<{}{access}>", w.dialect.numeric_name(w, scalar, 1))
}

fn has_levels(image: Image) -> bool {
    !image.storage && !image.multisampled && !matches!(image.dim, Dim::Dim1D | Dim::DimBuffer)
}

/// The arguments that address a texel by integers.
fn texel_address(w: &mut Writer<'_>, image: Image, coordinate: Id) -> Vec<String> {
    let (point, layer) = w.split_layer(image, coordinate);
    let point = format!("{}({point})", w.dialect.numeric_name(w, Scalar::U32, image.coordinates()));
    [point].into_iter().chain(layer.map(|layer| format!("uint({layer})"))).collect()
}

pub(super) fn operation(w: &mut Writer<'_>, inst: &Inst) -> String {
    let Some(op) = ImageOp::decode(inst) else { return query(w, inst) };
    let texture = w.texture(op.image);
    let (name, image) = (&texture.name, texture.image);
    let mut args: Vec<String> =
        op.texel.map(|texel| w.value(texel)).into_iter().chain(texture.sampler.clone()).collect();
    if op.uses_sampler() {
        let (point, layer) = w.split_layer(image, op.coordinate);
        args.extend([point].into_iter().chain(layer.map(|layer| format!("uint(max(rint({layer}), 0.0f))"))));
        args.extend(op.reference.map(|reference| w.value(reference)));
        args.extend(sampling_options(w, image, texture.is_depth(), &op));
    } else {
        args.extend(texel_address(w, image, op.coordinate));
        let level = op.lod.filter(|_| has_levels(image));
        args.extend(level.or(op.sample).map(|number| format!("uint({})", w.value(number))));
    }
    // Without this a thread need not see what it wrote itself.
    if op.op == Op::ImageRead
        && let Some(kind @ ResourceKind::StorageTexture { access: Access::ReadWrite, .. }) = texture.kind
    {
        // `fence` is not `const`, and an element or an argument buffer's member is.
        let own = if name.contains(['.', '[']) { format!("{}({name})", handle_type(w, kind)) } else { name.clone() };
        w.put(&format!("{own}.fence();"));
    }
    let method = match op.op {
        Op::ImageFetch | Op::ImageRead => "read",
        Op::ImageWrite => "write",
        Op::ImageGather => "gather",
        Op::ImageDrefGather => "gather_compare",
        _ if op.reference.is_some() => "sample_compare",
        _ => "sample",
    };
    let call = format!("{name}.{method}({})", args.join(", "));
    if texture.is_depth() && op.reference.is_none() && !op.is_gather() {
        format!("float4({call}, 0.0f, 0.0f, 1.0f)")
    } else {
        call
    }
}

fn sampling_options(w: &mut Writer<'_>, image: Image, is_depth: bool, op: &ImageOp) -> Vec<String> {
    let mut options = Vec::new();
    if op.min_lod.is_some() {
        w.require((2, 2));
    }
    if op.reference.is_some()
        && (op.bias.is_some() || op.gradients.is_some() || op.lod.is_some_and(|level| !w.module.is_zero(level)))
    {
        w.require((2, 3));
    }
    let gradient = match image.dim {
        Dim::Dim3D => "gradient3d",
        Dim::DimCube => "gradientcube",
        _ => "gradient2d",
    };
    options.extend(op.bias.map(|bias| w.call("bias", &[bias]).text));
    options.extend(op.lod.filter(|_| !op.is_gather() && has_levels(image)).map(|level| w.call("level", &[level]).text));
    options.extend(op.gradients.map(|(x, y)| w.call(gradient, &[x, y]).text));
    options.extend(op.min_lod.map(|level| w.call("min_lod_clamp", &[level]).text));
    let component =
        op.component.and_then(|component| w.module.index(component)).filter(|&index| index != 0 && !is_depth);
    let default_offset = (component.is_some() && image.dim != Dim::DimCube).then(|| "int2(0)".to_owned());
    options.extend(op.const_offset.map(|offset| w.value(offset)).or(default_offset));
    options.extend(component.map(|index| format!("component::{}", COMPONENTS[index as usize])));
    options
}

fn query(w: &mut Writer<'_>, inst: &Inst) -> String {
    let texture = w.texture(inst.args[0]);
    let (name, image) = (&texture.name, texture.image);
    match inst.op {
        Op::ImageQueryLevels if !has_levels(image) => "1u".to_owned(),
        Op::ImageQueryLevels => format!("{name}.get_num_mip_levels()"),
        Op::ImageQuerySamples => format!("{name}.get_num_samples()"),
        Op::ImageQueryLod => {
            w.require((2, 3));
            let args = format!("{}, {}", texture.sampler.unwrap_or_default(), w.named(inst.args[1]));
            format!("float2({name}.calculate_clamped_lod({args}), {name}.calculate_unclamped_lod({args}))")
        }
        _ => {
            let level = inst.args.get(1).filter(|_| has_levels(image)).map(|&level| w.named(level));
            let extents = ["width", "height", "depth"].iter().take(image.extents() as usize);
            let sizes = extents.map(|extent| format!("{name}.get_{extent}({})", level.as_deref().unwrap_or_default()));
            let sizes: Vec<String> = sizes.chain(image.arrayed.then(|| format!("{name}.get_array_size()"))).collect();
            format!("{}({})", w.type_name(inst.ty), sizes.join(", "))
        }
    }
}

pub(super) fn atomic(w: &mut Writer<'_>, inst: &Inst, method: &str, has_own_sign: bool) {
    let Some(pointer) = w.producers.get(inst.args[0]).filter(|_| has_own_sign) else {
        return w.refuse(
            "an atomic minimum or maximum of the other signedness on a texture",
            "give the texture that signedness",
        );
    };
    w.require((3, 1));
    let texture = w.texture(pointer.args[0]);
    let address = texel_address(w, texture.image, pointer.args[1]).join(", ");
    let (call, texel) =
        (format!("{}.atomic_{method}({address}", texture.name), w.dialect.numeric_name(w, texture.image.scalar, 4));
    if inst.op == Op::AtomicCompareExchange {
        let (old, new, expected) = (w.names.local(Some("old")), w.named(inst.args[4]), w.named(inst.args[5]));
        w.put(&format!("{texel} {old} = {texel}({expected});"));
        w.put(&format!("while (!{call}, &{old}, {texel}({new})) && {old}.x == {expected}) {{}}"));
        return w.declare(inst.id, &format!("{old}.x"));
    }
    let value = inst.args.get(3).map(|&value| format!(", {}", w.call(&texel, &[value]).text)).unwrap_or_default();
    w.finish_effect(inst, &format!("{call}{value}){}", if inst.op == Op::AtomicStore { "" } else { ".x" }));
}
