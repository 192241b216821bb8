//! Types, with the offsets and strides that WGSL gives them.

use naga::{AddressSpace, ArraySize, Expression, Handle, ImageClass, ImageDimension, ScalarKind, TypeInner};

use super::Lowerer;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{Dim, Image, Length, Member, StorageClass, Struct, Type, TypeId};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::StorageFormat;
use crate::layout::{Rule, Scalar};

impl<'a> Lowerer<'a> {
    /// Refuses what no target has, so that no operation on it is ever lowered.
    pub(super) fn check_types(&mut self) -> Result<(), Diagnostic> {
        for (handle, ty) in self.source.types.iter() {
            let feature = match ty.inner {
                TypeInner::CooperativeMatrix { .. } => "a cooperative matrix",
                TypeInner::HitObject => "a hit object",
                TypeInner::AccelerationStructure { vertex_return: true } => "asking a ray query for vertices",
                TypeInner::Image {
                    class: ImageClass::Storage { format: naga::StorageFormat::R64Uint, .. }, ..
                } => "a texture of 64-bit integers",
                _ => continue,
            };
            // A built-in type has no place of its own.
            let holder = self.source.global_variables.iter().find(|(_, variable)| variable.ty == handle);
            let declared = holder.map(|(variable, _)| self.source.global_variables.get_span(variable));
            self.go_to(declared.unwrap_or(self.source.types.get_span(handle)));
            self.refuse(feature);
        }
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// The type that naga gives an expression.
    pub(super) fn source_type(&self, expression: Handle<Expression>) -> &'a TypeInner {
        self.resolution(expression).inner_with(&self.source.types)
    }

    fn resolution(&self, expression: Handle<Expression>) -> &'a naga::proc::TypeResolution {
        match self.body.function {
            Some((_, info)) => &info[expression].ty,
            None => &self.info[expression],
        }
    }

    pub(super) fn type_of(&mut self, expression: Handle<Expression>) -> TypeId {
        match self.resolution(expression) {
            naga::proc::TypeResolution::Handle(handle) => self.ty(*handle),
            naga::proc::TypeResolution::Value(inner) => self.lower_type(inner, None),
        }
    }

    pub(super) fn ty(&mut self, handle: Handle<naga::Type>) -> TypeId {
        if let Some(ty) = self.types[handle.index()] {
            return ty;
        }
        let declared = &self.source.types[handle];
        let ty = self.lower_type(&declared.inner, declared.name.as_deref());
        self.types[handle.index()] = Some(ty);
        ty
    }

    /// Textures and samplers are passed as pointers to their variables.
    pub(super) fn parameter_type(&mut self, handle: Handle<naga::Type>) -> TypeId {
        let ty = self.ty(handle);
        if self.b.is_handle(ty) { self.b.pointer(StorageClass::UniformConstant, ty) } else { ty }
    }

    fn lower_type(&mut self, inner: &TypeInner, name: Option<&str>) -> TypeId {
        match *inner {
            TypeInner::Scalar(own) | TypeInner::Atomic(own) => self.b.scalar(scalar(own)),
            TypeInner::Vector { size, scalar: own } => self.b.vector(scalar(own), size.into()),
            TypeInner::Matrix { columns, rows, scalar: own } => self.b.matrix(scalar(own), columns.into(), rows.into()),
            TypeInner::Pointer { base, space } => {
                let pointee = self.ty(base);
                self.b.pointer(storage_class(space), pointee)
            }
            TypeInner::ValuePointer { size, scalar: own, space } => {
                let pointee = self.b.vector(scalar(own), size.map_or(1, u32::from));
                self.b.pointer(storage_class(space), pointee)
            }
            TypeInner::Array { base, size, stride } => self.array(base, size, Some(stride)),
            TypeInner::BindingArray { base, size } => self.array(base, size, None),
            TypeInner::Struct { ref members, span } => {
                let members = members.iter().map(|member| self.struct_member(member)).collect_vec();
                let size = if inner.is_dynamically_sized(&self.source.types) { None } else { Some(span) };
                self.b.intern_struct(Struct { size, ..Struct::new(name.unwrap_or("Struct").into(), members) })
            }
            TypeInner::Image { dim, arrayed, class } => self.b.intern(Type::Image(image(dim, arrayed, class))),
            TypeInner::Sampler { .. } => self.b.intern(Type::Sampler),
            TypeInner::AccelerationStructure { .. } => self.b.intern(Type::AccelerationStructure),
            TypeInner::RayQuery { .. } => self.b.intern(Type::RayQuery),
            TypeInner::CooperativeMatrix { .. } => self.b.intern(Type::Unsupported("a cooperative matrix")),
            TypeInner::HitObject => self.b.intern(Type::Unsupported("a hit object")),
        }
    }

    fn array(&mut self, base: Handle<naga::Type>, size: ArraySize, stride: Option<u32>) -> TypeId {
        let element = self.ty(base);
        let len = match size {
            ArraySize::Constant(len) => Length::Fixed(len.get()),
            ArraySize::Dynamic => Length::Runtime,
            ArraySize::Pending(handle) => {
                let len = self.override_value(handle);
                let len = self.size(len, true, self.source.overrides.get_span(handle));
                self.b.index(len).map_or(Length::Constant(len), Length::Fixed)
            }
        };
        self.b.intern(Type::Array { element, len, stride })
    }

    fn struct_member(&mut self, member: &naga::StructMember) -> Member {
        let ty = self.ty(member.ty);
        self.member(member.name.as_deref().unwrap_or("member"), ty, member.offset)
    }

    pub(super) fn member(&self, name: &str, ty: TypeId, offset: u32) -> Member {
        let matrix_stride = match self.b.ty(self.b.innermost(ty)) {
            Type::Matrix { scalar, rows, .. } => Some(Rule::Std430.vector(scalar, rows).align),
            _ => None,
        };
        Member { offset: Some(offset), matrix_stride, ..Member::new(name.into(), ty) }
    }
}

pub(in crate::compiler::read::wgsl) fn scalar(scalar: naga::Scalar) -> Scalar {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Scalar::Bool,
        (ScalarKind::Float, 2) => Scalar::F16,
        (ScalarKind::Float, 4) => Scalar::F32,
        (ScalarKind::Float, 8) => Scalar::F64,
        (ScalarKind::Sint, 2) => Scalar::I16,
        (ScalarKind::Sint, 4) => Scalar::I32,
        (ScalarKind::Sint, 8) => Scalar::I64,
        (ScalarKind::Uint, 2) => Scalar::U16,
        (ScalarKind::Uint, 4) => Scalar::U32,
        (ScalarKind::Uint, 8) => Scalar::U64,
        _ => unreachable!("naga's validator refuses {scalar:?}"),
    }
}

pub(super) fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::WorkGroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage { .. } => StorageClass::StorageBuffer,
        AddressSpace::Handle => StorageClass::UniformConstant,
        AddressSpace::Immediate => StorageClass::PushConstant,
        AddressSpace::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
        AddressSpace::RayPayload => StorageClass::RayPayloadKHR,
        AddressSpace::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
    }
}

fn image(dim: ImageDimension, arrayed: bool, class: ImageClass) -> Image {
    let dim = match dim {
        ImageDimension::D1 => Dim::Dim1D,
        ImageDimension::D2 => Dim::Dim2D,
        ImageDimension::D3 => Dim::Dim3D,
        ImageDimension::Cube => Dim::DimCube,
    };
    let plain = Image {
        scalar: Scalar::F32,
        dim,
        depth: false,
        arrayed,
        multisampled: false,
        storage: false,
        is_exact: true,
        format: None,
    };
    match class {
        ImageClass::Sampled { kind, multi } => {
            Image { scalar: scalar(naga::Scalar { kind, width: 4 }), multisampled: multi, ..plain }
        }
        ImageClass::Depth { multi } => Image { depth: true, multisampled: multi, ..plain },
        ImageClass::External => plain,
        ImageClass::Storage { format, .. } => {
            Image { scalar: scalar(format.into()), storage: true, format: storage_format(format), ..plain }
        }
    }
}

fn storage_format(format: naga::StorageFormat) -> Option<StorageFormat> {
    macro_rules! same_name {
        ($($name:ident)*) => {
            match format {
                $(naga::StorageFormat::$name => Some(StorageFormat::$name),)*
                naga::StorageFormat::R64Uint => None,
            }
        };
    }
    same_name!(
        R8Unorm R8Snorm R8Uint R8Sint R16Unorm R16Snorm R16Uint R16Sint R16Float R32Uint R32Sint R32Float
        Rg8Unorm Rg8Snorm Rg8Uint Rg8Sint Rg16Unorm Rg16Snorm Rg16Uint Rg16Sint Rg16Float Rg32Uint Rg32Sint Rg32Float
        Rgba8Unorm Rgba8Snorm Rgba8Uint Rgba8Sint Rgba16Unorm Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float
        Rgba32Uint Rgba32Sint Rgba32Float Bgra8Unorm Rgb10a2Uint Rgb10a2Unorm Rg11b10Ufloat
    )
}
