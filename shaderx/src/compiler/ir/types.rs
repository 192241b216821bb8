//! Types, and the table that gives each exactly one id.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Definition, Dim, Inst, Io, Module, Name, StorageClass, TypeId, ValueId};
use crate::compiler::model::StorageFormat;
use crate::layout::{Major, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    /// A scalar if the length is 1, else a vector.
    Numeric(Scalar, u32),
    Matrix {
        scalar: Scalar,
        columns: u32,
        rows: u32,
    },
    Array {
        element: TypeId,
        len: Length,
        stride: Option<u32>,
    },
    /// An index into the module's structs: see [`Module::members`].
    Struct(u32),
    Pointer(StorageClass, TypeId),
    Image(Image),
    Sampler,
    SampledImage(TypeId),
    AccelerationStructure,
    RayQuery,
    /// A type that no target gets, with the name of its feature.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    /// The value of a specialization constant.
    Constant(ValueId),
    Runtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Image {
    pub scalar: Scalar,
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub storage: bool,
    /// WGSL source declares it, so the host binds this very shape.
    pub is_exact: bool,
    pub format: Option<StorageFormat>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Struct {
    pub name: Name,
    pub members: Vec<Member>,
    /// The size that WGSL source states, or that the memory pass needs the target to give it.
    pub size: Option<u32>,
    pub wrapper: Option<Wrapper>,
}

/// What the source has where the IR has a struct of one member. The host sees the source's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wrapper {
    /// The member is an array.
    Array,
    /// The member is an array of a matrix's columns or rows.
    Matrix(Major),
    /// The member is all that a buffer holds, which in SPIR-V must be a struct.
    Buffer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub name: Name,
    pub ty: TypeId,
    pub offset: Option<u32>,
    /// Applies to a matrix, also through arrays, as does `major`.
    pub matrix_stride: Option<u32>,
    pub major: Major,
    pub qualifier: Qualifier,
    pub io: Io,
    /// The value that the source gives a uniform: its bytes in the buffer, from its offset to its last byte of data.
    pub initial: Option<Arc<[u8]>>,
}

/// What a target must say of a stored scalar or vector, also through arrays, and SPIR-V cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Qualifier {
    Plain,
    /// A vector with the alignment of one component.
    Packed,
    /// It is accessed atomically, on a target whose types say so.
    Atomic,
    /// A load waits for the workgroup, and gives all its invocations one value.
    Broadcast,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Interner {
    ids: Vec<TypeId>,
    numeric: [[Option<TypeId>; 4]; 12],
    others: FxHashMap<Type, TypeId>,
    structs: Vec<Arc<Struct>>,
    struct_ids: FxHashMap<Arc<Struct>, TypeId>,
    has_unsupported: bool,
}

impl Interner {
    pub fn reserve(&mut self, types: usize) {
        self.ids.reserve(2 * types);
        self.others.reserve(types);
    }
}

impl Struct {
    pub fn new(name: Name, members: Vec<Member>) -> Self {
        Self { name, members, size: None, wrapper: None }
    }
}

/// The other fields seldom tell two structs apart, and hashing them all shows in an unoptimised build script.
impl Hash for Member {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        self.ty.hash(state);
        self.offset.hash(state);
    }
}

impl Member {
    pub fn new(name: Name, ty: TypeId) -> Self {
        let (major, qualifier, io) = (Major::Column, Qualifier::Plain, Io::default());
        Self { name, ty, offset: None, matrix_stride: None, major, qualifier, io, initial: None }
    }
}

impl Image {
    /// How many coordinates address a point in one layer.
    pub fn coordinates(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// How many components its size has, without the number of layers.
    pub fn extents(self) -> u32 {
        if self.dim == Dim::DimCube { 2 } else { self.coordinates() }
    }
}

impl Module {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => return TypeId::VOID,
            Type::Numeric(scalar, len) => return self.vector(scalar, len),
            Type::Unsupported(_) => self.types.has_unsupported = true,
            _ => {}
        }
        if let Some(&id) = self.types.others.get(&ty) {
            return id;
        }
        let id = self.define_type(ty);
        self.types.others.insert(ty, id);
        id
    }

    pub fn intern_struct(&mut self, structure: Struct) -> TypeId {
        if let Some(&id) = self.types.struct_ids.get(&structure) {
            return id;
        }
        let id = self.define_type(Type::Struct(self.types.structs.len() as u32));
        let structure = Arc::new(structure);
        self.types.structs.push(structure.clone());
        self.types.struct_ids.insert(structure, id);
        id
    }

    /// A vector type, or a scalar type if `len` is 1.
    pub fn vector(&mut self, scalar: Scalar, len: u32) -> TypeId {
        let (row, column) = (scalar as usize, len as usize - 1);
        if let Some(known) = self.types.numeric[row][column] {
            return known;
        }
        let id = self.define_type(Type::Numeric(scalar, len));
        self.types.numeric[row][column] = Some(id);
        // `part_type` finds a vector's scalar without changing the module.
        self.scalar(scalar);
        id
    }

    fn define_type(&mut self, ty: Type) -> TypeId {
        let id = TypeId(self.define(Definition::Type(ty), TypeId::VOID));
        self.types.ids.push(id);
        id
    }

    pub fn scalar(&mut self, scalar: Scalar) -> TypeId {
        self.vector(scalar, 1)
    }

    pub fn matrix(&mut self, scalar: Scalar, columns: u32, rows: u32) -> TypeId {
        self.vector(scalar, rows);
        self.intern(Type::Matrix { scalar, columns, rows })
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(class, pointee))
    }

    /// The type with this id.
    pub fn ty(&self, id: TypeId) -> Type {
        let Definition::Type(ty) = self.definitions[id] else { unreachable!("{id:?} is of another module") };
        ty
    }

    /// The type of a value.
    pub fn kind(&self, value: ValueId) -> Type {
        self.ty(self.value_types[value])
    }

    pub fn structure(&self, ty: TypeId) -> &Arc<Struct> {
        match self.ty(ty) {
            Type::Struct(index) => &self.types.structs[index as usize],
            other => unreachable!("{other:?} is not a struct"),
        }
    }

    /// A struct's members; none for any other type.
    pub fn members(&self, ty: TypeId) -> &[Member] {
        match self.ty(ty) {
            Type::Struct(index) => &self.types.structs[index as usize].members,
            _ => &[],
        }
    }

    /// The component type and length of a scalar or vector value.
    pub fn shape(&self, value: ValueId) -> (Scalar, u32) {
        self.numeric(self.type_of(value))
    }

    /// The component type and length of a scalar or vector type.
    pub fn numeric(&self, ty: TypeId) -> (Scalar, u32) {
        match self.ty(ty) {
            Type::Numeric(scalar, len) => (scalar, len),
            other => unreachable!("{other:?} is not a scalar or vector"),
        }
    }

    /// The type that a value points to, if it is a pointer.
    pub fn pointee_of(&self, value: ValueId) -> Option<TypeId> {
        if let Type::Pointer(_, pointee) = self.kind(value) { Some(pointee) } else { None }
    }

    /// The type that a pointer points to.
    pub fn pointee(&self, pointer: ValueId) -> TypeId {
        self.pointee_of(pointer).expect("a pointer")
    }

    pub fn class_of(&self, pointer: ValueId) -> Option<StorageClass> {
        match self.kind(pointer) {
            Type::Pointer(class, _) => Some(class),
            _ => None,
        }
    }

    /// Whether a pointer leads to memory that no other invocation sees.
    pub fn is_private_memory(&self, pointer: ValueId) -> bool {
        matches!(self.class_of(pointer), Some(StorageClass::Function | StorageClass::Private))
    }

    /// The type of a part, if `ty` is a composite that has it. The index matters only for a struct.
    pub fn part_type(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        match self.ty(ty) {
            Type::Numeric(scalar, 2..) => self.types.numeric[scalar as usize][0],
            Type::Matrix { scalar, rows, .. } => self.types.numeric[scalar as usize][rows as usize - 1],
            Type::Array { element, .. } => Some(element),
            _ => Some(self.members(ty).get(index as usize)?.ty),
        }
    }

    /// The type of a composite's part.
    pub fn element(&self, ty: TypeId, index: u32) -> TypeId {
        self.part_type(ty, index).expect("a part of a composite")
    }

    /// The type that an access chain's index leads to.
    pub fn indexed(&self, ty: TypeId, index: ValueId) -> TypeId {
        self.element(ty, self.index(index).unwrap_or(u32::MAX))
    }

    /// How many parts a composite has, with specialization constants at their defaults.
    pub fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self.ty(ty) {
            Type::Numeric(_, len @ 2..) | Type::Matrix { columns: len, .. } => Some(len),
            Type::Array { len: Length::Fixed(len), .. } => Some(len),
            Type::Array { len: Length::Constant(len), .. } => self.default_length(len),
            Type::Struct(_) => Some(self.members(ty).len() as u32),
            _ => None,
        }
    }

    /// The type inside any arrays.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self.ty(ty) {
            ty = element;
        }
        ty
    }

    /// The image behind a value, pointer or array of images or sampled images.
    pub fn image(&self, ty: TypeId) -> Option<Image> {
        match self.ty(ty) {
            Type::Image(image) => Some(image),
            Type::SampledImage(inner) | Type::Pointer(_, inner) | Type::Array { element: inner, .. } => {
                self.image(inner)
            }
            _ => None,
        }
    }

    pub fn is_handle(&self, ty: TypeId) -> bool {
        use Type::{AccelerationStructure, Image, SampledImage, Sampler};
        matches!(self.ty(self.innermost(ty)), Image(_) | Sampler | SampledImage(_) | AccelerationStructure)
    }

    /// Whether an instruction makes a pointer or handle.
    pub fn makes_reference(&self, inst: &Inst) -> bool {
        matches!(inst.id, Some(result) if self.is_reference(result))
    }

    /// Whether a value is a pointer or handle, which the targets cannot keep in a variable.
    pub fn is_reference(&self, value: ValueId) -> bool {
        matches!(self.kind(value), Type::Pointer(..)) || self.is_handle(self.type_of(value))
    }

    /// The first result of `test` on a type or on any type inside it.
    pub fn find_in_type<T>(&self, ty: TypeId, test: &mut impl FnMut(Type) -> Option<T>) -> Option<T> {
        test(self.ty(ty)).or_else(|| match self.ty(ty) {
            Type::Array { element: inner, .. } | Type::Pointer(_, inner) | Type::SampledImage(inner) => {
                self.find_in_type(inner, test)
            }
            _ => self.members(ty).iter().find_map(|member| self.find_in_type(member.ty, test)),
        })
    }

    /// Whether `test` accepts a type or any type inside it.
    pub fn contains_type(&self, ty: TypeId, test: impl Fn(Type) -> bool) -> bool {
        self.find_in_type(ty, &mut |ty| test(ty).then_some(())).is_some()
    }

    /// Whether a type holds no data: a struct of nothing, or only of such, or an array of them.
    pub fn is_empty(&self, ty: TypeId) -> bool {
        let ty = self.innermost(ty);
        matches!(self.ty(ty), Type::Struct(_)) && self.members(ty).iter().all(|member| self.is_empty(member.ty))
    }

    pub(super) fn has_unsupported_types(&self) -> bool {
        self.types.has_unsupported
    }

    /// Every type, each after its parts.
    pub fn type_ids(&self) -> &[TypeId] {
        &self.types.ids
    }
}
