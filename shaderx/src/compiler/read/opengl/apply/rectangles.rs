//! Makes each rectangle texture a 2D one. A rectangle is sampled in texels, and has no levels.
//!
//! ```text
//! before: sampler2DRect t;   texture(t, p)
//! after:  sampler2D t;       textureLod(t, p / vec2(textureSize(t, 0)), 0.0)
//! ```

use rspirv::spirv::ImageFormat;

use crate::compiler::Diagnostic;
use crate::compiler::ir::{Builder, Dim, Image, ImageOp, Module, Op, Rewrite, Type, ValueId, View};
use crate::compiler::spirv::words::{self, HEADER_WORDS};
use crate::layout::Scalar;

/// The IR has no rectangles. They come in as 2D textures with a format, which no other sampled texture has.
pub(super) fn mark(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut words = words::from_bytes(bytes)?;
    let (mut rest, mut rectangles) = (&words[HEADER_WORDS..], Vec::new());
    while let Some((opcode, operands)) = words::take_instruction(&mut rest).filter(|&(op, _)| op != Op::Function as u32)
    {
        if opcode == Op::TypeImage as u32 && operands.get(2) == Some(&(Dim::DimRect as u32)) {
            rectangles.push(words.len() - rest.len() - operands.len());
        }
    }
    for &start in &rectangles {
        let [_id, _texel, dim, _depth, _arrayed, _multisampled, sampled, format, ..] = &mut words[start..] else {
            return None;
        };
        *dim = Dim::Dim2D as u32;
        if *sampled == 1 {
            *format = ImageFormat::R8 as u32;
        }
    }
    (!rectangles.is_empty()).then(|| words::to_bytes(&words))
}

fn is_rectangle(image: Image) -> bool {
    !image.storage && image.format.is_some()
}

pub(super) fn lower(module: &mut Module) -> Result<(), Diagnostic> {
    module.rewrite(|b, inst| {
        let is_on_rectangle = |handle| b.image(b.type_of(handle)).is_some_and(is_rectangle);
        if let Some(access) = ImageOp::decode(inst).filter(|access| is_on_rectangle(access.image)) {
            let access = at_level_zero(b, access);
            (inst.op, (inst.args, inst.literals)) = (access.op, access.encode());
        } else if let View::ImageQuery { image, level: None } = inst.view()
            && is_on_rectangle(image)
        {
            (inst.op, inst.args) = (Op::ImageQuerySizeLod, [image, b.uint(0)].into());
        }
        Ok(Rewrite::Keep)
    })?;
    module.retype(|module, ty| match module.ty(ty) {
        Type::Image(image) if is_rectangle(image) => module.intern(Type::Image(Image { format: None, ..image })),
        _ => ty,
    });
    Ok(())
}

fn at_level_zero(b: &mut Builder<'_>, mut access: ImageOp) -> ImageOp {
    if !access.uses_sampler() {
        return ImageOp { lod: Some(b.uint(0)), ..access };
    }
    access.coordinate = normalized(b, access.image, access.coordinate);
    if access.is_gather() {
        return access;
    }
    let op = match (access.is_projective(), access.reference.is_some()) {
        (false, false) => Op::ImageSampleExplicitLod,
        (false, true) => Op::ImageSampleDrefExplicitLod,
        (true, false) => Op::ImageSampleProjExplicitLod,
        (true, true) => Op::ImageSampleProjDrefExplicitLod,
    };
    let float = b.scalar(Scalar::F32);
    ImageOp { op, lod: Some(b.zero(float)), gradients: None, ..access }
}

/// The coordinate with its first two components divided by the texture's size.
fn normalized(b: &mut Builder<'_>, sampled: ValueId, coordinate: ValueId) -> ValueId {
    let Type::SampledImage(image) = b.kind(sampled) else { return coordinate };
    let texture = b.op(Op::Image, image, &[sampled]);
    let (size, point) = (b.image_size(texture, None), b.slice(coordinate, 0, 2));
    let size = b.op(Op::ConvertUToF, b.type_of(point), &[size]);
    let mut parts = vec![b.binary(Op::FDiv, point, size)];
    for index in 2..b.shape(coordinate).1 {
        parts.push(b.extract(coordinate, index));
    }
    b.concatenate(&parts)
}
