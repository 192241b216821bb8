//! Types, constants and variables, with their decorations.

use rspirv::spirv::Decoration;

use super::{Encoder, operands};
use crate::compiler::ir::{Coherence, Constant, Dim, Id, Image, Io, Length, Op, Type, TypeId, ValueId, sign_extend};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::StorageFormat;
use crate::compiler::spirv::words::of_string;
use crate::host::vulkan::IS_SET_ID_OFFSET;
use crate::layout::{Major, Scalar};

impl Encoder {
    /// `target` is an id, or a struct and the index of a member.
    pub(super) fn decorate(&mut self, target: &[u32], decoration: Decoration, operands: Option<&[u32]>) {
        let op = if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate };
        if let Some(operands) = operands {
            self.decorations.put(op, &[target, &[decoration as u32], operands]);
        }
    }

    fn decorate_with(&mut self, target: &[u32], decoration: Decoration, operand: Option<u32>) {
        self.decorate(target, decoration, operand.as_ref().map(std::slice::from_ref));
    }

    fn decorate_io(&mut self, target: &[u32], io: &Io) {
        self.decorate_with(target, Decoration::BuiltIn, io.built_in.map(|built_in| built_in as u32));
        self.decorate_with(target, Decoration::Location, io.location);
        self.decorate_with(target, Decoration::Component, Some(io.component).filter(|&component| component != 0));
        self.decorate_with(target, Decoration::Index, io.blend_source);
        let flags = [
            (Decoration::Flat, io.interpolation.flat),
            (Decoration::NoPerspective, io.interpolation.linear),
            (Decoration::Centroid, io.interpolation.centroid),
            (Decoration::Sample, io.interpolation.sample),
            (Decoration::Invariant, io.invariant),
            (Decoration::PerVertexKHR, io.is_per_vertex),
            (Decoration::Patch, io.is_patch),
            (Decoration::PerPrimitiveEXT, io.is_per_primitive),
        ];
        for (decoration, is_set) in flags {
            self.decorate(target, decoration, is_set.then_some(&[]));
        }
    }

    /// Declares a constant or global once, after what it refers to, and returns its number.
    pub(super) fn declare_value(&mut self, value: ValueId) -> u32 {
        let id = value.number();
        if self.module.is_local(value) || !self.declared.insert(id) {
            return id;
        }
        let ty = self.declare_type(self.module.type_of(value));
        self.name(value);
        if let Some(global) = self.module.as_global(value).cloned() {
            let initializer = self.declare_values(global.initializer.as_slice());
            self.decorate_io(&[id], &global.io);
            self.decorate_with(&[id], Decoration::DescriptorSet, global.binding.map(|_| global.set));
            self.decorate_with(&[id], Decoration::Binding, global.binding);
            self.decorate_with(&[id], Decoration::InputAttachmentIndex, global.input_attachment);
            let is_coherent = global.coherence >= Coherence::Coherent && !global.is_io();
            self.decorate(&[id], Decoration::Coherent, is_coherent.then_some(&[]));
            self.decorate(&[id], Decoration::Volatile, (global.coherence == Coherence::Volatile).then_some(&[]));
            self.declarations.put(Op::Variable, &[&[ty, id, global.class as u32], &initializer]);
        } else if let Some(constant) = self.module.as_constant(value).cloned() {
            let (op, operands) = self.constant(value, &constant);
            self.declarations.put(op, &[&[ty, id], &operands]);
        }
        id
    }

    /// Declares a type once, after its parts, and returns its number.
    pub(super) fn declare_type(&mut self, ty: TypeId) -> u32 {
        if self.declared.insert(ty.number()) {
            let (op, operands) = self.type_operands(ty);
            self.declarations.put(op, &[&[ty.number()], &operands]);
        }
        ty.number()
    }

    pub(super) fn declare_values(&mut self, values: &[ValueId]) -> Vec<u32> {
        values.iter().map(|&value| self.declare_value(value)).collect_vec()
    }

    fn constant(&mut self, id: ValueId, constant: &Constant) -> (Op, Vec<u32>) {
        let (bits, [number, yes, no]) = match *constant {
            Constant::Zero => return (Op::ConstantNull, Vec::new()),
            Constant::Composite(ref parts) => return (Op::ConstantComposite, self.declare_values(parts)),
            Constant::Derived(ref inst) => {
                let parts = self.declare_values(&inst.args);
                return match inst.op {
                    Op::CompositeConstruct => (Op::SpecConstantComposite, parts),
                    op => (Op::SpecConstantOp, [&[op as u32], &operands(inst, self.standard_functions)[2..]].concat()),
                };
            }
            Constant::IsSet(asked) => {
                if let Some(&Constant::Override { id: spec_id, .. }) = self.module.as_constant(asked) {
                    self.decorate_with(&[id.number()], Decoration::SpecId, spec_id.checked_add(IS_SET_ID_OFFSET));
                }
                (0, [Op::SpecConstantFalse; 3])
            }
            Constant::Scalar(bits) => (bits, [Op::Constant, Op::ConstantTrue, Op::ConstantFalse]),
            Constant::Override { id: spec_id, default } => {
                self.decorate_with(&[id.number()], Decoration::SpecId, Some(spec_id));
                (default, [Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse])
            }
        };
        match self.module.shape(id).0 {
            Scalar::Bool => (if bits == 0 { no } else { yes }, Vec::new()),
            scalar if scalar.size() == 8 => (number, vec![bits as u32, (bits >> 32) as u32]),
            scalar if scalar.is_signed() => (number, vec![sign_extend(bits, scalar) as u32]),
            _ => (number, vec![bits as u32]),
        }
    }

    fn type_operands(&mut self, id: TypeId) -> (Op, Vec<u32>) {
        let element = |encoder: &mut Self| encoder.declare_type(encoder.module.element(id, 0));
        match self.module.ty(id) {
            Type::Void => (Op::TypeVoid, Vec::new()),
            Type::Numeric(Scalar::Bool, 1) => (Op::TypeBool, Vec::new()),
            Type::Numeric(scalar, 1) if scalar.is_float() => (Op::TypeFloat, vec![8 * scalar.size()]),
            Type::Numeric(scalar, 1) => (Op::TypeInt, vec![8 * scalar.size(), scalar.is_signed().into()]),
            Type::Numeric(_, len) => (Op::TypeVector, vec![element(self), len]),
            Type::Matrix { columns, .. } => (Op::TypeMatrix, vec![element(self), columns]),
            Type::Array { len, stride, .. } => {
                self.decorate_with(&[id.number()], Decoration::ArrayStride, stride);
                let len = match len {
                    Length::Fixed(len) => self.module.uint(len),
                    Length::Constant(len) => len,
                    Length::Runtime => return (Op::TypeRuntimeArray, vec![element(self)]),
                };
                (Op::TypeArray, vec![element(self), self.declare_value(len)])
            }
            Type::Struct(_) => (Op::TypeStruct, self.structure(id)),
            Type::Pointer(class, pointee) => (Op::TypePointer, vec![class as u32, self.declare_type(pointee)]),
            Type::Image(image) => (Op::TypeImage, self.image(image)),
            Type::SampledImage(image) => (Op::TypeSampledImage, vec![self.declare_type(image)]),
            Type::Sampler => (Op::TypeSampler, Vec::new()),
            Type::AccelerationStructure => (Op::TypeAccelerationStructureKHR, Vec::new()),
            Type::RayQuery => (Op::TypeRayQueryKHR, Vec::new()),
            Type::Unsupported(_) => (Op::TypeStruct, Vec::new()),
        }
    }

    fn structure(&mut self, ty: TypeId) -> Vec<u32> {
        let (id, structure) = (ty.number(), self.module.structure(ty).clone());
        self.names.put(Op::Name, &[&[id], &of_string(&structure.name)]);
        for (index, member) in (0..).zip(&structure.members) {
            let target = [id, index];
            let major = if member.major == Major::Row { Decoration::RowMajor } else { Decoration::ColMajor };
            self.names.put(Op::MemberName, &[&target, &of_string(&member.name)]);
            self.decorate_with(&target, Decoration::Offset, member.offset);
            self.decorate_with(&target, Decoration::MatrixStride, member.matrix_stride);
            self.decorate(&target, major, member.matrix_stride.map(|_| &[][..]));
            self.decorate_io(&target, &member.io);
        }
        structure.members.iter().map(|member| self.declare_type(member.ty)).collect_vec()
    }

    fn image(&mut self, image: Image) -> Vec<u32> {
        let texel = self.module.scalar(image.scalar);
        let texel = self.declare_type(texel);
        let format = StorageFormat::ALL
            .iter()
            .position(|&format| Some(format) == image.format && format != StorageFormat::Bgra8Unorm)
            .map_or(0, |index| index as u32 + 1);
        let sampled = if image.storage || image.dim == Dim::DimSubpassData { 2 } else { 1 };
        vec![
            texel,
            image.dim as u32,
            image.depth.into(),
            image.arrayed.into(),
            image.multisampled.into(),
            sampled,
            format,
        ]
    }
}
