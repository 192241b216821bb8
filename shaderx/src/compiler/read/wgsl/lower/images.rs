//! Sampling, loading, storing and measuring textures.

use naga::{Expression, Handle, ImageQuery, SampleLevel};

use super::Lowerer;
use crate::compiler::ir::{Image, ImageOp, Math, Op, StorageClass, Type, ValueId};
use crate::layout::Scalar;

type Operand = Handle<Expression>;

impl Lowerer<'_> {
    fn image_of(&self, texture: ValueId) -> Image {
        self.b.image(self.b.type_of(texture)).expect("naga has checked that it is a texture")
    }

    /// A point with its layer as one more component.
    fn with_layer(&mut self, point: ValueId, layer: Option<Operand>) -> ValueId {
        let Some(layer) = layer else { return point };
        let (layer, ty) = (self.value(layer), self.b.shape(point).0);
        let ty = self.b.scalar(ty);
        let layer = self.convert(layer, ty);
        self.b.concatenate(&[point, layer])
    }

    fn texel_coordinate(&mut self, point: Operand, layer: Option<Operand>) -> ValueId {
        let point = self.value(point);
        self.with_layer(point, layer)
    }

    /// WGSL reads one number from a depth texture, and SPIR-V four.
    fn read_texel(&mut self, op: &ImageOp, image: Image) -> ValueId {
        let is_one_number = op.reference.is_some() && !op.is_gather();
        let ty = self.b.vector(image.scalar, if is_one_number { 1 } else { 4 });
        let (operands, literals) = op.encode();
        let texel = self.b.emit(op.op, ty, &operands, &literals);
        if image.depth && !op.is_gather() { self.b.extract(texel, 0) } else { texel }
    }

    pub(super) fn image_sample(&mut self, expression: Operand) -> ValueId {
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = self.body.expressions[expression]
        else {
            unreachable!("the expression is a sample")
        };
        let (texture, sampler) = (self.handle(image), self.handle(sampler));
        let mut point = self.value(coordinate);
        if clamp_to_edge {
            point = self.clamp_to_edge(texture, point);
        }
        let coordinate = self.with_layer(point, array_index);
        let is_implicit = matches!(level, SampleLevel::Auto | SampleLevel::Bias(_));
        let opcode = match (gather, depth_ref) {
            (Some(_), Some(_)) => Op::ImageDrefGather,
            (Some(_), None) => Op::ImageGather,
            (None, Some(_)) if is_implicit => Op::ImageSampleDrefImplicitLod,
            (None, Some(_)) => Op::ImageSampleDrefExplicitLod,
            (None, None) if is_implicit => Op::ImageSampleImplicitLod,
            (None, None) => Op::ImageSampleExplicitLod,
        };
        let pair_type = Type::SampledImage(self.b.type_of(texture));
        let pair_type = self.b.intern(pair_type);
        let pair = self.b.op(Op::SampledImage, pair_type, &[texture, sampler]);
        let mut op = ImageOp::new(opcode, pair, coordinate);
        op.reference = depth_ref.map(|reference| self.value(reference));
        op.const_offset = offset.map(|offset| self.value(offset));
        match gather {
            Some(_) if depth_ref.is_some() => {}
            Some(component) => op.component = Some(self.b.uint(component as u32)),
            None => self.choose_level(&mut op, level),
        }
        self.read_texel(&op, self.image_of(texture))
    }

    fn choose_level(&mut self, op: &mut ImageOp, level: SampleLevel) {
        let float = self.b.scalar(Scalar::F32);
        match level {
            SampleLevel::Auto => {}
            SampleLevel::Zero => op.lod = Some(self.b.zero(float)),
            SampleLevel::Exact(level) => {
                // The level of a depth texture is an integer.
                let level = self.value(level);
                op.lod = Some(self.convert(level, float));
            }
            SampleLevel::Bias(bias) => op.bias = Some(self.value(bias)),
            SampleLevel::Gradient { x, y } => op.gradients = Some((self.value(x), self.value(y))),
        }
    }

    /// Keeps a point half a texel inside level zero, so that no address mode matters.
    fn clamp_to_edge(&mut self, texture: ValueId, point: ValueId) -> ValueId {
        let ty = self.b.type_of(point);
        let size = self.b.image_size(texture, None);
        let size = self.convert(size, ty);
        let (half, one) = (self.b.float(ty, 0.5), self.b.float(ty, 1.0));
        let low = self.b.binary(Op::FDiv, half, size);
        let high = self.b.binary(Op::FSub, one, low);
        self.b.math(Math::FClamp, &[point, low, high])
    }

    pub(super) fn image_load(
        &mut self,
        image: Operand,
        point: Operand,
        layer: Option<Operand>,
        sample: Option<Operand>,
        level: Option<Operand>,
    ) -> ValueId {
        let texture = self.handle(image);
        let (image, coordinate) = (self.image_of(texture), self.texel_coordinate(point, layer));
        let mut op = ImageOp::new(if image.storage { Op::ImageRead } else { Op::ImageFetch }, texture, coordinate);
        op.sample = sample.map(|sample| self.value(sample));
        op.lod = level.map(|level| self.value(level));
        if op.lod.is_none() && image.has_levels() {
            op.lod = Some(self.b.uint(0));
        }
        self.read_texel(&op, image)
    }

    pub(super) fn image_store(&mut self, image: Operand, point: Operand, layer: Option<Operand>, texel: Operand) {
        let (texture, coordinate) = (self.handle(image), self.texel_coordinate(point, layer));
        let op = ImageOp { texel: Some(self.value(texel)), ..ImageOp::new(Op::ImageWrite, texture, coordinate) };
        self.b.statement(Op::ImageWrite, &op.encode().0);
    }

    /// What an atomic operation on a texture works on.
    pub(super) fn texel_pointer(&mut self, image: Operand, point: Operand, layer: Option<Operand>) -> ValueId {
        let (texture, coordinate) = (self.pointer(image), self.texel_coordinate(point, layer));
        let texel = self.image_of(texture).scalar;
        let texel = self.b.scalar(texel);
        let (ty, sample) = (self.b.pointer(StorageClass::Image, texel), self.b.uint(0));
        self.b.op(Op::ImageTexelPointer, ty, &[texture, coordinate, sample])
    }

    pub(super) fn image_query(&mut self, image: Operand, query: ImageQuery) -> ValueId {
        let texture = self.handle(image);
        let (extents, count) = (self.image_of(texture).extents(), self.b.scalar(Scalar::U32));
        match query {
            ImageQuery::Size { level } => {
                let level = level.map(|level| self.value(level));
                let size = self.b.image_size(texture, level);
                self.b.slice(size, 0, extents)
            }
            ImageQuery::NumLayers => {
                let size = self.b.image_size(texture, None);
                self.b.extract(size, extents)
            }
            ImageQuery::NumLevels => self.b.op(Op::ImageQueryLevels, count, &[texture]),
            ImageQuery::NumSamples => self.b.op(Op::ImageQuerySamples, count, &[texture]),
        }
    }
}
