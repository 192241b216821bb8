//! Reduces texture operations to the forms that every target has.
//!
//! ```text
//! before: textureProj(t, vec3(u, v, q))
//!         texelFetchOffset(t, p, 0, offset)
//! after:  texture(t, vec2(u, v) / q)
//!         texelFetch(t, p + offset, 0)
//! ```
//!
//! Afterwards coordinates have no spare components, integers are signed, texels have four components,
//! and only a sample or gather has an offset, which is constant and small. A residency code is zero if
//! all texels are resident.

use super::capabilities::Feature;
use super::{Context, Result};
use crate::compiler::ir::{
    Builder, BuiltIn, Dim, Global, Image, ImageOp, Inst, Member, Module, Op, Rewrite, StorageClass, Struct, Type,
    TypeId, ValueId, View, sign_extend,
};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Resource, ResourceKind, SampleType};
use crate::layout::Scalar;

/// The constant offsets that every target takes.
const OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;

pub(crate) struct Config {
    /// Whether a subpass input is read from its colour attachment, and not from a texture.
    pub fetched_from_framebuffer: fn(&Resource) -> bool,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>, config: &Config) -> Result {
    let tests_residency = module.find(|inst| inst.op == Op::ImageSparseTexelsResident).is_some();
    if !tests_residency && !module.globals.iter().any(|&id| module.image(module.type_of(id)).is_some()) {
        return Ok(());
    }
    module.rewrite(|b, inst| match inst.view() {
        _ if inst.op == Op::ImageSparseTexelsResident => {
            let [code] = inst.operands();
            Ok(Rewrite::Replace(b.compare_with(Op::IEqual, code, 0)))
        }
        View::ImageQuery { image, level } => Ok(query(b, inst, image, level)),
        View::TexelPointer { image, .. } | View::LodQuery { image, .. } => {
            // The level of detail is the same in every layer.
            let image = image_of(b, image);
            let layered = Image { arrayed: image.arrayed && inst.op == Op::ImageTexelPointer, ..image };
            let [_image, point] = inst.operands_mut();
            *point = coordinate(b, layered, *point);
            Ok(Rewrite::Keep)
        }
        _ => match ImageOp::decode(inst) {
            // A residency code means nothing until it is tested.
            Some(op) => {
                access(b, context, config, ImageOp { is_sparse: op.is_sparse && tests_residency, ..op }, inst.ty)
            }
            None => Ok(Rewrite::Keep),
        },
    })?;
    module.retype(|module, ty| match module.ty(ty) {
        Type::Image(image) => module.intern(Type::Image(bound_as(image))),
        _ => ty,
    });
    Ok(())
}

fn image_of(b: &Builder<'_>, value: ValueId) -> Image {
    b.image(b.type_of(value)).expect("a verified image operand")
}

/// The image that the host binds. The targets lack some of SPIR-V's one-dimensional textures.
fn bound_as(image: Image) -> Image {
    match image.dim {
        Dim::Dim2D if image.multisampled => Image { storage: false, format: None, ..image },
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
fn with_height(b: &mut Builder<'_>, value: ValueId, y: f64) -> ValueId {
    let (scalar, len) = b.shape(value);
    let ty = b.scalar(scalar);
    let mut parts = (0..len).map(|index| b.extract(value, index)).collect_vec();
    parts.insert(1, if scalar.is_float() { b.float(ty, y) } else { b.zero(ty) });
    b.concatenate(&parts)
}

fn coordinate(b: &mut Builder<'_>, image: Image, value: ValueId) -> ValueId {
    let len = image.coordinates() + u32::from(image.arrayed && !(image.storage && image.dim == Dim::DimCube));
    let mut value = b.slice(value, 0, len);
    if b.shape(value).0.is_integer() {
        value = b.resize(value, Scalar::I32);
    }
    if gains_height(image) { with_height(b, value, 0.5) } else { value }
}

fn query(b: &mut Builder<'_>, inst: &Inst, handle: ValueId, level: Option<ValueId>) -> Rewrite {
    let (image, (scalar, len)) = (image_of(b, handle), b.shape(inst.result()));
    let is_size = matches!(inst.op, Op::ImageQuerySize | Op::ImageQuerySizeLod);
    let bound = bound_as(image);
    let ty = b.vector(Scalar::U32, if is_size { bound.extents() + u32::from(bound.arrayed) } else { 1 });
    let mut args = vec![handle];
    args.extend(level.map(|level| b.resize(level, Scalar::I32)));
    let mut size = b.op(inst.op, ty, &args);
    if is_size && bound.dim != image.dim {
        let mut parts = (0..b.shape(size).1).map(|index| b.extract(size, index)).collect_vec();
        if gains_height(image) {
            parts.remove(1);
        } else {
            parts[2] = b.binary_with(Op::UDiv, parts[2], 6);
        }
        size = b.concatenate(&parts[..len as usize]);
    }
    Rewrite::Replace(b.bitcast(size, scalar))
}

fn access(
    b: &mut Builder<'_>,
    context: &Context<'_>,
    config: &Config,
    mut op: ImageOp,
    result: TypeId,
) -> Result<Rewrite> {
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
    } else if image.multisampled && op.op == Op::ImageRead {
        op.op = Op::ImageFetch;
    }
    normalize(b, image, &mut op);
    check_support(b, context, image, is_depth, &op)?;
    if let Some(texel) = op.texel {
        let texel = b.bitcast(texel, image.scalar);
        let (args, literals) = ImageOp { texel: Some(b.widen(texel)), ..op }.encode();
        b.push(Inst::operation(op.op, TypeId::VOID, &args, &literals, b.line));
        return Ok(Rewrite::Remove);
    }
    let Read { texel, code } = if resource.is_some_and(config.fetched_from_framebuffer) {
        Read { texel: fetch_framebuffer(b, op.image, texel_type), code: None }
    } else if op.is_gather() {
        gather(b, image, is_depth, op, texel_type)
    } else {
        emit(b, op, texel_type)
    };
    let is_pair = matches!(b.ty(result), Type::Struct(_));
    let (scalar, len) = b.numeric(if is_pair { b.element(result, 1) } else { result });
    let texel = b.slice(texel, 0, len);
    let texel = b.bitcast(texel, scalar);
    if !is_pair {
        return Ok(Rewrite::Replace(texel));
    }
    let code = code.unwrap_or_else(|| b.uint(0));
    let code = b.bitcast(code, b.numeric(b.element(result, 0)).0);
    Ok(Rewrite::Replace(b.construct(result, &[code, texel])))
}

/// What an operation gives. Only a sparse one has a residency code.
struct Read {
    texel: ValueId,
    code: Option<ValueId>,
}

fn emit(b: &mut Builder<'_>, op: ImageOp, ty: TypeId) -> Read {
    if !op.is_sparse {
        return Read { texel: b.image_op(op, ty), code: None };
    }
    let members = vec![Member::new("code".into(), b.scalar(Scalar::I32)), Member::new("texel".into(), ty)];
    let pair = b.intern_struct(Struct::new("SparseTexel".into(), members));
    let both = b.image_op(op, pair);
    Read { texel: b.extract(both, 1), code: Some(b.extract(both, 0)) }
}

fn read_at_fragment(b: &mut Builder<'_>, op: &mut ImageOp) {
    let (position_type, pixel_type) = (b.vector(Scalar::F32, 4), b.vector(Scalar::I32, 2));
    let position = b.add_built_in(BuiltIn::FragCoord, position_type);
    let position = b.load(position);
    let position = b.slice(position, 0, 2);
    (op.op, op.coordinate) = (Op::ImageFetch, b.op(Op::ConvertFToS, pixel_type, &[position]));
}

/// Reads an input variable that stands for the texture, and that the target fills from the attachment.
fn fetch_framebuffer(b: &mut Builder<'_>, image: ValueId, ty: TypeId) -> ValueId {
    let resource = b.global(b.root(image)).resource;
    let known = b.globals.iter().copied().find(|&id| b.global(id).is_io() && b.global(id).resource == resource);
    let input =
        known.unwrap_or_else(|| b.add_global(None, Global { resource, ..Global::new(StorageClass::Input, ty) }));
    b.load(input)
}

fn normalize(b: &mut Builder<'_>, image: Image, op: &mut ImageOp) {
    if let Some(plain) = op.without_projection() {
        let divisor = b.extract(op.coordinate, image.coordinates());
        let (point, divisors) =
            (b.slice(op.coordinate, 0, image.coordinates()), b.broadcast(divisor, image.coordinates()));
        op.coordinate = b.binary(Op::FDiv, point, divisors);
        op.reference = op.reference.map(|reference| b.binary(Op::FDiv, reference, divisor));
        op.op = plain;
    }
    op.coordinate = coordinate(b, image, op.coordinate);
    let raise =
        |b: &mut Builder<'_>, value: ValueId| if gains_height(image) { with_height(b, value, 0.0) } else { value };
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

fn place_offset(b: &mut Builder<'_>, op: &mut ImageOp, offset: ValueId) {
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
fn shift(b: &mut Builder<'_>, coordinate: ValueId, amount: ValueId, add: Op) -> ValueId {
    let (scalar, len) = b.shape(amount);
    let (ty, mut parts) = (b.scalar(scalar), vec![amount]);
    parts.extend((len..b.shape(coordinate).1).map(|_| b.zero(ty)));
    let amount = b.concatenate(&parts);
    b.binary(add, coordinate, amount)
}

fn gather(b: &mut Builder<'_>, image: Image, is_depth: bool, mut op: ImageOp, ty: TypeId) -> Read {
    if let Some(component @ 1..) = op.component.and_then(|component| b.index(component)).filter(|_| is_depth) {
        let code = if op.is_sparse { emit(b, op, ty).code } else { None };
        return Read { texel: b.float(ty, f64::from(component == 3)), code };
    }
    if let Some(offsets) = op.four_offsets.take() {
        let (mut corners, mut codes) = (Vec::new(), Vec::new());
        for index in 0..4 {
            let (mut single, offset) = (op, b.extract(offsets, index));
            let offset = b.resize(offset, Scalar::I32);
            place_offset(b, &mut single, offset);
            let footprint = gather(b, image, is_depth, single, ty);
            corners.push(b.extract(footprint.texel, 3));
            codes.extend(footprint.code);
        }
        let code = codes.into_iter().reduce(|all, code| b.binary(Op::BitwiseOr, all, code));
        return Read { texel: b.construct(ty, &corners), code };
    }
    // A gather reads level zero, so an offset in texels is a known step in coordinates.
    if let (Some(offset), Some(texture)) = (op.offset.take(), b.producer(op.image).and_then(Inst::source)) {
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

fn check_support(b: &Builder<'_>, context: &Context<'_>, image: Image, is_depth: bool, op: &ImageOp) -> Result {
    let has_bias_or_gradients = op.bias.is_some() || op.gradients.is_some();
    let has_level = has_bias_or_gradients || op.lod.is_some_and(|level| !b.is_zero(level));
    let features = [
        (Feature::GatherLevel, op.is_gather() && (has_level || op.min_lod.is_some())),
        (Feature::StorageTextureLevel, image.storage && has_level),
        (Feature::DepthTexture3d, is_depth && image.dim == Dim::Dim3D),
        (Feature::DynamicSampleOffset, op.offset.is_some() && !op.is_gather()),
        (Feature::SparseTexelBuffer, op.is_sparse && image.dim == Dim::DimBuffer),
        (Feature::MinLod, op.min_lod.is_some()),
        (Feature::ComparisonLevel, op.reference.is_some() && has_level),
        (Feature::DepthBiasOrGradients, is_depth && has_bias_or_gradients),
        (Feature::IntegerSampling, image.scalar.is_integer() && op.uses_sampler() && !op.is_gather()),
    ];
    for (feature, is_used) in features {
        if is_used {
            context.require(b, b.line, feature)?;
        }
    }
    Ok(())
}
