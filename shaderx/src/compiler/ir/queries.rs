//! Emits the instructions that ask how large a buffer or a texture is.

use super::{Builder, Dim, Image, Op, ValueId};
use crate::layout::Scalar;

impl Image {
    /// Whether a size or a texel of it is asked for at a level.
    pub fn has_levels(self) -> bool {
        !self.storage && !self.multisampled && !matches!(self.dim, Dim::DimBuffer | Dim::DimSubpassData)
    }
}

impl Builder<'_> {
    /// The length of the runtime-sized array that the struct behind `block` ends with.
    pub fn array_length(&mut self, block: ValueId) -> ValueId {
        let member = self.members(self.pointee(block)).len() as u32 - 1;
        let ty = self.scalar(Scalar::U32);
        self.emit(Op::ArrayLength, ty, &[block], &[member])
    }

    /// The extents of a texture at `level`, or at level zero, and then its number of layers if it has layers.
    pub fn image_size(&mut self, texture: ValueId, level: Option<ValueId>) -> ValueId {
        let image = self.image(self.type_of(texture)).expect("the value is a texture");
        let ty = self.vector(Scalar::U32, image.extents() + u32::from(image.arrayed));
        if !image.has_levels() {
            return self.op(Op::ImageQuerySize, ty, &[texture]);
        }
        let level = level.unwrap_or_else(|| self.uint(0));
        self.op(Op::ImageQuerySizeLod, ty, &[texture, level])
    }
}
