//! The operand types of image instructions.

use crate::compiler::ir::{Dim, Image, ImageOp, Inst, Module, Op, StorageClass, Type, TypeId, ValueId};
use crate::layout::Scalar;

fn is_f32(scalar: Scalar) -> bool {
    scalar == Scalar::F32
}

/// A storage cube's third coordinate counts the faces of all its layers.
fn coordinate_len(image: Image) -> u32 {
    image.coordinates() + u32::from(image.arrayed && !(image.storage && image.dim == Dim::DimCube))
}

impl Module {
    fn is_coordinate(&self, value: ValueId, least: u32, test: fn(Scalar) -> bool) -> bool {
        matches!(self.kind(value), Type::Numeric(scalar, len) if len >= least && test(scalar))
    }

    /// The image of a value that is a sampled image if `sampled` says so, and else a plain image.
    fn image_operand(&self, value: ValueId, sampled: bool) -> Option<Image> {
        match self.kind(value) {
            Type::SampledImage(image) if sampled => {
                self.image(image).filter(|image| !image.storage && !image.multisampled && image.dim != Dim::DimBuffer)
            }
            Type::Image(image) if !sampled => Some(image),
            _ => None,
        }
    }

    pub(super) fn fits_image_op(&self, inst: &Inst) -> Option<bool> {
        use Op::*;
        let op = ImageOp::decode(inst)?;
        let image = self.image_operand(op.image, op.uses_sampler())?;
        let number = if op.uses_sampler() { is_f32 } else { Scalar::is_integer };
        let all = |operands: &[Option<ValueId>], len: u32, test: fn(Scalar) -> bool| {
            operands.iter().flatten().all(|&operand| self.has_shape(operand, len, test))
        };
        let (dx, dy) = op.gradients.unzip();
        let has_offset = op.offset.or(op.const_offset).or(op.four_offsets).is_some();
        let operands_fit =
            self.is_coordinate(op.coordinate, coordinate_len(image) + u32::from(op.is_projective()), number)
                && all(&[op.reference, op.bias, op.min_lod], 1, is_f32)
                && all(&[op.lod], 1, number)
                && all(&[op.sample], 1, Scalar::is_integer)
                && all(&[dx, dy], image.coordinates(), is_f32)
                && all(&[op.offset, op.const_offset], image.coordinates(), Scalar::is_integer)
                && op.component.is_none_or(|component| self.default_value(component).is_some_and(|index| index < 4))
                && op.four_offsets.is_none_or(|offsets| op.is_gather() && self.is_four_offsets(offsets))
                && op.sample.is_some() == image.multisampled
                && !(has_offset && image.dim == Dim::DimCube)
                && !(op.is_projective() && (image.arrayed || image.dim == Dim::DimCube))
                && (op.reference.is_none() || image.scalar == Scalar::F32 && image.dim != Dim::Dim3D);
        let levels = [op.bias, op.lod, dx].iter().flatten().count();
        let opcode_fits = match op.op {
            ImageFetch => {
                !image.storage
                    && !matches!(image.dim, Dim::DimCube | Dim::DimSubpassData)
                    && levels == usize::from(op.lod.is_some())
            }
            ImageRead => image.storage || image.dim == Dim::DimSubpassData,
            ImageWrite => image.storage,
            ImageGather | ImageDrefGather => matches!(image.dim, Dim::Dim2D | Dim::DimCube),
            _ if inst.takes_derivatives() => {
                image.dim != Dim::DimSubpassData && levels == usize::from(op.bias.is_some())
            }
            _ => image.dim != Dim::DimSubpassData && levels == 1 && op.bias.is_none(),
        };
        let texel = match (op.is_sparse, self.members(inst.ty)) {
            (false, _) => op.texel.map_or(inst.ty, |texel| self.type_of(texel)),
            (true, [code, texel]) if matches!(self.ty(code.ty), Type::Numeric(Scalar::I32 | Scalar::U32, 1)) => {
                texel.ty
            }
            (true, _) => return None,
        };
        let Type::Numeric(scalar, len) = self.ty(texel) else { return None };
        let texel_len = if op.reference.is_some() && !op.is_gather() { 1 } else { 4 };
        let texel_fits = scalar.to_integer(true) == Scalar::I32
            && scalar != Scalar::Bool
            && scalar.is_float() == image.scalar.is_float()
            && (len == texel_len || matches!(op.op, ImageRead | ImageWrite));
        Some(operands_fit && opcode_fits && texel_fits)
    }

    fn is_four_offsets(&self, offsets: ValueId) -> bool {
        let ty = self.type_of(offsets);
        matches!(self.ty(ty), Type::Array { .. })
            && self.part_count(ty) == Some(4)
            && matches!(self.ty(self.element(ty, 0)), Type::Numeric(scalar, 2) if scalar.is_integer())
    }

    /// Queries, and the instructions that make one handle from another.
    pub(super) fn fits_image_query(&self, inst: &Inst) -> Option<bool> {
        let ([subject], result) = (inst.operands(), self.ty(inst.ty));
        let is_count = |len: u32| matches!(result, Type::Numeric(Scalar::I32 | Scalar::U32, own) if own == len);
        // Whether an image holds depth is only a hint, which compilers do not keep in step.
        let same_image = || {
            let plain = |ty: TypeId| self.image(ty).map(|image| Image { depth: false, ..image });
            plain(inst.ty) == plain(self.type_of(subject))
        };
        Some(match inst.op {
            Op::SampledImage => {
                let [image, sampler] = inst.operands();
                self.image_operand(image, false)?;
                matches!(result, Type::SampledImage(_)) && same_image() && self.kind(sampler) == Type::Sampler
            }
            Op::Image => {
                matches!((result, self.kind(subject)), (Type::Image(_), Type::SampledImage(_))) && same_image()
            }
            Op::ImageTexelPointer => {
                let [_, coordinate] = inst.operands();
                let Type::Image(image) = self.ty(self.pointee_of(subject)?) else { return None };
                let Type::Pointer(StorageClass::Image, texel) = result else { return None };
                image.storage
                    && self.ty(texel) == Type::Numeric(image.scalar, 1)
                    && self.is_coordinate(coordinate, coordinate_len(image), Scalar::is_integer)
            }
            Op::ImageQueryLod => {
                let [_, coordinate] = inst.operands();
                let image = self.image_operand(subject, true)?;
                result == Type::Numeric(Scalar::F32, 2) && self.is_coordinate(coordinate, image.coordinates(), is_f32)
            }
            op => {
                let image = self.image_operand(subject, false).filter(|image| image.dim != Dim::DimSubpassData)?;
                let has_levels = !image.multisampled && !image.storage && image.dim != Dim::DimBuffer;
                let size_len = image.extents() + u32::from(image.arrayed);
                match op {
                    Op::ImageQuerySize => is_count(size_len),
                    Op::ImageQuerySizeLod => {
                        let [_, level] = inst.operands();
                        is_count(size_len) && !image.multisampled && self.is_index(level)
                    }
                    Op::ImageQueryLevels => is_count(1) && has_levels,
                    _ => is_count(1) && image.multisampled,
                }
            }
        })
    }
}
