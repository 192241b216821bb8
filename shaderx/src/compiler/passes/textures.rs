//! Reduces texture operations to the forms that both targets have.
//!
//! Afterwards coordinates have no spare components and no projection, integers are signed,
//! texels have four components, and only a sample or gather has an offset, constant and small.

use super::{Context, Result};
use crate::compiler::ir::{
    Builder, BuiltIn, Dim, Global, Id, Image, ImageOp, Inst, Module, NONE, Op, Rewrite, StorageClass, Type, sign_extend,
};
use crate::compiler::model::{MslSlot, ResourceKind, SampleType};
use crate::layout::Scalar;

/// The constant offsets that both targets take.
const OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if !module.globals.iter().any(|&id| module.image(module.type_of(id)).is_some()) {
        return Ok(());
    }
    module.rewrite(|b, inst| match inst.op {
        Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQuerySamples => Ok(query(b, inst)),
        Op::ImageTexelPointer | Op::ImageQueryLod => {
            let image = image_of(b, inst.args[0]);
            let layered = Image { arrayed: image.arrayed && inst.op == Op::ImageTexelPointer, ..image };
            inst.args[1] = coordinate(b, layered, inst.args[1]);
            Ok(Rewrite::Keep)
        }
        _ => ImageOp::decode(inst).map_or(Ok(Rewrite::Keep), |op| access(b, context, op, inst.ty)),
    })?;
    module.retype(|module, ty| match module.ty(ty) {
        Type::Image(image) => module.intern(Type::Image(bound_as(image))),
        _ => ty,
    });
    Ok(())
}

fn image_of(b: &Builder<'_>, value: Id) -> Image {
    b.image(b.type_of(value)).expect("a verified image operand")
}

/// The image that the host binds. Neither target has all of SPIR-V's one-dimensional textures.
fn bound_as(image: Image) -> Image {
    match image.dim {
        Dim::Dim1D if image.is_exact || image.storage && !image.arrayed => image,
        Dim::Dim1D | Dim::DimSubpassData => Image { dim: Dim::Dim2D, ..image },
        Dim::DimCube if image.storage => Image { dim: Dim::Dim2D, arrayed: true, ..image },
        _ => image,
    }
}

fn gains_height(image: Image) -> bool {
    image.dim == Dim::Dim1D && bound_as(image).dim == Dim::Dim2D
}

/// Puts `y` after the first component.
fn with_height(b: &mut Builder<'_>, value: Id, y: f64) -> Id {
    let (scalar, len) = b.shape(value);
    let ty = b.scalar(scalar);
    let mut parts: Vec<Id> = (0..len).map(|index| b.extract(value, index)).collect();
    parts.insert(1, if scalar.is_float() { b.float(ty, y) } else { b.zero(ty) });
    b.concatenate(&parts)
}

fn coordinate(b: &mut Builder<'_>, image: Image, value: Id) -> Id {
    let len = image.coordinates() + u32::from(image.arrayed && !(image.storage && image.dim == Dim::DimCube));
    let mut value = b.slice(value, 0, len);
    if b.shape(value).0.is_integer() {
        value = b.resize(value, Scalar::I32);
    }
    if gains_height(image) { with_height(b, value, 0.5) } else { value }
}

fn query(b: &mut Builder<'_>, inst: &Inst) -> Rewrite {
    let (image, (scalar, len)) = (image_of(b, inst.args[0]), b.shape(inst.id));
    let is_size = matches!(inst.op, Op::ImageQuerySize | Op::ImageQuerySizeLod);
    let bound = bound_as(image);
    let ty = b.vector(Scalar::U32, if is_size { bound.extents() + u32::from(bound.arrayed) } else { 1 });
    let mut args = inst.args.clone();
    args[1..].iter_mut().for_each(|level| *level = b.resize(*level, Scalar::I32));
    let mut size = b.op(inst.op, ty, &args);
    if is_size && bound.dim != image.dim {
        let mut parts: Vec<Id> = (0..b.shape(size).1).map(|index| b.extract(size, index)).collect();
        if gains_height(image) {
            parts.remove(1);
        } else {
            parts[2] = b.binary_with(Op::UDiv, parts[2], 6);
        }
        size = b.concatenate(&parts[..len as usize]);
    }
    Rewrite::Replace(b.bitcast(size, scalar))
}

fn access(b: &mut Builder<'_>, context: &Context<'_>, mut op: ImageOp, result: Id) -> Result<Rewrite> {
    let image = image_of(b, op.image);
    let resource = context.resource(b, b.root(op.image));
    let is_depth = matches!(
        resource.map(|resource| &resource.kind),
        Some(ResourceKind::Texture { sample: SampleType::Depth, .. })
    );
    let texel_type =
        if op.reference.is_some() && !op.is_gather() { b.scalar(Scalar::F32) } else { b.vector(image.scalar, 4) };
    if image.dim == Dim::DimSubpassData {
        read_at_fragment(b, &mut op);
    }
    normalize(b, image, &mut op);
    if let Some((feature, help)) = lack(b, context, image, is_depth, &op) {
        return context.refuse(b, b.line, feature, help);
    }
    let texel = match (resource.and_then(|resource| resource.msl), op.texel) {
        (_, Some(texel)) => {
            let texel = b.bitcast(texel, image.scalar);
            emit(b, ImageOp { texel: Some(texel), ..op }, NONE);
            return Ok(Rewrite::Remove);
        }
        (Some(MslSlot::Color(_)), _) if !context.is_wgsl() => fetch_framebuffer(b, op.image, texel_type),
        _ if op.is_gather() => gather(b, image, is_depth, op, texel_type),
        _ => emit(b, op, texel_type),
    };
    let (scalar, len) = b.numeric(result);
    let texel = b.slice(texel, 0, len);
    Ok(Rewrite::Replace(b.bitcast(texel, scalar)))
}

fn emit(b: &mut Builder<'_>, mut op: ImageOp, ty: Id) -> Id {
    op.texel = op.texel.map(|texel| b.widen(texel));
    let (args, literals) = op.encode();
    b.emit(op.op, ty, args, literals)
}

fn read_at_fragment(b: &mut Builder<'_>, op: &mut ImageOp) {
    let (position_type, pixel_type) = (b.vector(Scalar::F32, 4), b.vector(Scalar::I32, 2));
    let position = b.add_built_in(BuiltIn::FragCoord, position_type);
    let position = b.load(position);
    let position = b.slice(position, 0, 2);
    (op.op, op.coordinate) = (Op::ImageFetch, b.op(Op::ConvertFToS, pixel_type, &[position]));
}

/// Reads an input variable that stands for the texture, and that Metal fills from the attachment.
fn fetch_framebuffer(b: &mut Builder<'_>, image: Id, ty: Id) -> Id {
    let resource = b.global(b.root(image)).resource;
    let known = b.globals.iter().copied().find(|&id| b.global(id).is_io() && b.global(id).resource == resource);
    let input =
        known.unwrap_or_else(|| b.add_global(None, Global { resource, ..Global::new(StorageClass::Input, ty) }));
    b.load(input)
}

fn normalize(b: &mut Builder<'_>, image: Image, op: &mut ImageOp) {
    if op.is_projective() {
        let divisor = b.extract(op.coordinate, image.coordinates());
        let (point, divisors) =
            (b.slice(op.coordinate, 0, image.coordinates()), b.broadcast(divisor, image.coordinates()));
        op.coordinate = b.binary(Op::FDiv, point, divisors);
        op.reference = op.reference.map(|reference| b.binary(Op::FDiv, reference, divisor));
        op.op = match op.op {
            Op::ImageSampleProjImplicitLod => Op::ImageSampleImplicitLod,
            Op::ImageSampleProjExplicitLod => Op::ImageSampleExplicitLod,
            Op::ImageSampleProjDrefImplicitLod => Op::ImageSampleDrefImplicitLod,
            _ => Op::ImageSampleDrefExplicitLod,
        };
    }
    op.coordinate = coordinate(b, image, op.coordinate);
    let raise = |b: &mut Builder<'_>, value: Id| if gains_height(image) { with_height(b, value, 0.0) } else { value };
    op.gradients = op.gradients.map(|(x, y)| (raise(b, x), raise(b, y)));
    if op.gradients.is_some_and(|(x, y)| b.is_zero(x) && b.is_zero(y)) {
        let float = b.scalar(Scalar::F32);
        (op.gradients, op.lod) = (None, Some(b.zero(float)));
    }
    // No level is below zero.
    op.min_lod = op.min_lod.filter(|&least| !b.is_zero(least));
    op.sample = op.sample.map(|sample| b.resize(sample, Scalar::I32));
    if !op.uses_sampler() {
        op.lod = op.lod.map(|level| b.resize(level, Scalar::I32));
    }
    if let Some(offset) = op.const_offset.take().or(op.offset.take()) {
        let offset = b.resize(offset, Scalar::I32);
        let offset = raise(b, offset);
        place_offset(b, op, offset);
    }
}

fn place_offset(b: &mut Builder<'_>, op: &mut ImageOp, offset: Id) {
    let is_small =
        |components: Vec<u64>| components.into_iter().all(|bits| OFFSETS.contains(&sign_extend(bits, Scalar::I32)));
    if !op.uses_sampler() {
        op.coordinate = shift(b, op.coordinate, offset, Op::IAdd);
    } else if b.components(offset).is_some_and(is_small) {
        op.const_offset = Some(offset);
    } else {
        op.offset = Some(offset);
    }
}

/// Adds `amount` to a coordinate, but not to its layer.
fn shift(b: &mut Builder<'_>, coordinate: Id, amount: Id, add: Op) -> Id {
    let (scalar, len) = b.shape(amount);
    let (ty, mut parts) = (b.scalar(scalar), vec![amount]);
    parts.extend((len..b.shape(coordinate).1).map(|_| b.zero(ty)));
    let amount = b.concatenate(&parts);
    b.binary(add, coordinate, amount)
}

fn gather(b: &mut Builder<'_>, image: Image, is_depth: bool, mut op: ImageOp, ty: Id) -> Id {
    if let Some(component @ 1..) = op.component.and_then(|component| b.index(component)).filter(|_| is_depth) {
        return b.float(ty, f64::from(component == 3));
    }
    if let Some(offsets) = op.four_offsets.take() {
        let corner = |index: u32| {
            let (mut single, offset) = (op, b.extract(offsets, index));
            let offset = b.resize(offset, Scalar::I32);
            place_offset(b, &mut single, offset);
            let footprint = gather(b, image, is_depth, single, ty);
            b.extract(footprint, 3)
        };
        let corners: Vec<Id> = (0..4).map(corner).collect();
        return b.construct(ty, &corners);
    }
    // A gather reads level zero, so an offset in texels is a known step in coordinates.
    if let (Some(offset), Some(texture)) = (op.offset.take(), b.producer(op.image).map(|pair| pair.args[0])) {
        let (size_type, float2, int) =
            (b.vector(Scalar::U32, 2 + u32::from(image.arrayed)), b.vector(Scalar::F32, 2), b.scalar(Scalar::I32));
        let level = b.zero(int);
        let size = b.op(Op::ImageQuerySizeLod, size_type, &[texture, level]);
        let size = b.slice(size, 0, 2);
        let (size, offset) = (b.op(Op::ConvertUToF, float2, &[size]), b.op(Op::ConvertSToF, float2, &[offset]));
        let step = b.binary(Op::FDiv, offset, size);
        op.coordinate = shift(b, op.coordinate, step, Op::FAdd);
    }
    emit(b, op, ty)
}

fn lack(
    b: &Builder<'_>,
    context: &Context<'_>,
    image: Image,
    is_depth: bool,
    op: &ImageOp,
) -> Option<(&'static str, &'static str)> {
    let has_level = op.bias.is_some() || op.gradients.is_some() || op.lod.is_some_and(|level| !b.is_zero(level));
    Some(match op {
        _ if op.is_gather() && (has_level || op.min_lod.is_some()) => {
            ("a gather from another level than zero", "fetch the four texels")
        }
        _ if image.storage && has_level => ("a level of a storage texture", "bind a view of that level"),
        _ if is_depth && image.dim == Dim::Dim3D => ("a three-dimensional depth texture", "use an array texture"),
        ImageOp { offset: Some(_), .. } if !op.is_gather() => (
            "a sampling offset that is not a constant from -8 to 7",
            "add the offset, divided by the size, to the coordinate",
        ),
        _ if !context.is_wgsl() => return None,
        ImageOp { min_lod: Some(_), .. } => ("a least level of detail", "set it on the sampler, or use `textureLod`"),
        ImageOp { reference: Some(_), .. } if has_level => (
            "a depth comparison with a bias, gradients or a level other than zero",
            "compare at level zero, on a view of the level",
        ),
        _ if is_depth && (op.bias.is_some() || op.gradients.is_some()) => {
            ("sampling a depth texture with a bias or gradients", "use `textureLod`")
        }
        _ if image.scalar.is_integer() && op.uses_sampler() && !op.is_gather() => {
            ("sampling an integer texture", "use `texelFetch`")
        }
        _ => return None,
    })
}
