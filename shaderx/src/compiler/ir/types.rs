//! Types, and the table that gives each exactly one id.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Definition, Dim, Id, Io, Module, NONE, Name, StorageClass};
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
        element: Id,
        len: Length,
        stride: Option<u32>,
    },
    /// An index into the module's structs: see [`Module::members`].
    Struct(u32),
    Pointer(StorageClass, Id),
    Image(Image),
    Sampler,
    SampledImage(Id),
    AccelerationStructure,
    RayQuery,
    /// A type that no target gets, with the name of its feature.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    /// The value of a specialization constant.
    Constant(Id),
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub name: Name,
    pub ty: Id,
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
    /// Metal's `packed_float3` and the like.
    Packed,
    /// WGSL's `atomic<T>`.
    Atomic,
    /// Read with WGSL's `workgroupUniformLoad`.
    Broadcast,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Interner {
    numeric: [[Id; 4]; 12],
    others: FxHashMap<Type, Id>,
    structs: Vec<Arc<Struct>>,
    struct_ids: FxHashMap<Arc<Struct>, Id>,
}

impl Struct {
    pub fn new(name: Name, members: Vec<Member>) -> Self {
        Self { name, members, size: None, wrapper: None }
    }
}

impl Member {
    pub fn new(name: Name, ty: Id) -> Self {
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
    pub fn intern(&mut self, ty: Type) -> Id {
        if let Type::Numeric(scalar, len) = ty {
            return self.vector(scalar, len);
        }
        if let Some(&id) = self.types.others.get(&ty) {
            return id;
        }
        let id = self.define(Definition::Type(ty), NONE);
        self.types.others.insert(ty, id);
        id
    }

    pub fn intern_struct(&mut self, structure: Struct) -> Id {
        if let Some(&id) = self.types.struct_ids.get(&structure) {
            return id;
        }
        let id = self.define(Definition::Type(Type::Struct(self.types.structs.len() as u32)), NONE);
        let structure = Arc::new(structure);
        self.types.structs.push(structure.clone());
        self.types.struct_ids.insert(structure, id);
        id
    }

    /// A vector type, or a scalar type if `len` is 1.
    pub fn vector(&mut self, scalar: Scalar, len: u32) -> Id {
        let (row, column) = (scalar as usize, len as usize - 1);
        if self.types.numeric[row][column] == NONE {
            self.types.numeric[row][column] = self.define(Definition::Type(Type::Numeric(scalar, len)), NONE);
            // `element` finds a vector's scalar without changing the module.
            self.scalar(scalar);
        }
        self.types.numeric[row][column]
    }

    pub fn scalar(&mut self, scalar: Scalar) -> Id {
        self.vector(scalar, 1)
    }

    pub fn matrix(&mut self, scalar: Scalar, columns: u32, rows: u32) -> Id {
        self.vector(scalar, rows);
        self.intern(Type::Matrix { scalar, columns, rows })
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.intern(Type::Pointer(class, pointee))
    }

    pub fn as_type(&self, id: Id) -> Option<Type> {
        match self.definitions[id as usize] {
            Definition::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The type with this id; `Void` for `NONE`.
    pub fn ty(&self, id: Id) -> Type {
        match self.definitions[id as usize] {
            Definition::Type(ty) => ty,
            _ => Type::Void,
        }
    }

    /// The type of a value.
    pub fn kind(&self, value: Id) -> Type {
        self.ty(self.value_types[value as usize])
    }

    pub fn structure(&self, ty: Id) -> &Arc<Struct> {
        match self.ty(ty) {
            Type::Struct(index) => &self.types.structs[index as usize],
            other => unreachable!("{other:?} is not a struct"),
        }
    }

    /// A struct's members; none for any other type.
    pub fn members(&self, ty: Id) -> &[Member] {
        match self.ty(ty) {
            Type::Struct(index) => &self.types.structs[index as usize].members,
            _ => &[],
        }
    }

    /// The component type and length of a scalar or vector value.
    pub fn shape(&self, value: Id) -> (Scalar, u32) {
        self.numeric(self.type_of(value))
    }

    /// The component type and length of a scalar or vector type.
    pub fn numeric(&self, ty: Id) -> (Scalar, u32) {
        match self.ty(ty) {
            Type::Numeric(scalar, len) => (scalar, len),
            other => unreachable!("{other:?} is not a scalar or vector"),
        }
    }

    /// The type that a pointer value points to.
    pub fn pointee(&self, pointer: Id) -> Id {
        match self.kind(pointer) {
            Type::Pointer(_, pointee) => pointee,
            _ => NONE,
        }
    }

    pub fn class_of(&self, pointer: Id) -> Option<StorageClass> {
        match self.kind(pointer) {
            Type::Pointer(class, _) => Some(class),
            _ => None,
        }
    }

    /// The type of a composite's part, or `NONE`. The index matters only for a struct.
    pub fn element(&self, ty: Id, index: u32) -> Id {
        match self.ty(ty) {
            Type::Numeric(scalar, 2..) => self.types.numeric[scalar as usize][0],
            Type::Matrix { scalar, rows, .. } => self.types.numeric[scalar as usize][rows as usize - 1],
            Type::Array { element, .. } => element,
            _ => self.members(ty).get(index as usize).map_or(NONE, |member| member.ty),
        }
    }

    /// The type that an access chain's index leads to, or `NONE`.
    pub fn indexed(&self, ty: Id, index: Id) -> Id {
        self.element(ty, self.index(index).unwrap_or(u32::MAX))
    }

    /// How many parts a composite has, with specialization constants at their defaults.
    pub fn part_count(&self, ty: Id) -> Option<u32> {
        match self.ty(ty) {
            Type::Numeric(_, len @ 2..) | Type::Matrix { columns: len, .. } => Some(len),
            Type::Array { len: Length::Fixed(len), .. } => Some(len),
            Type::Array { len: Length::Constant(len), .. } => self.default_length(len),
            Type::Struct(_) => Some(self.members(ty).len() as u32),
            _ => None,
        }
    }

    /// The type inside any arrays.
    pub fn innermost(&self, mut ty: Id) -> Id {
        while let Type::Array { element, .. } = self.ty(ty) {
            ty = element;
        }
        ty
    }

    /// The image behind a value, pointer or array of images or sampled images.
    pub fn image(&self, ty: Id) -> Option<Image> {
        match self.ty(ty) {
            Type::Image(image) => Some(image),
            Type::SampledImage(inner) | Type::Pointer(_, inner) | Type::Array { element: inner, .. } => {
                self.image(inner)
            }
            _ => None,
        }
    }

    pub fn is_handle(&self, ty: Id) -> bool {
        use Type::{AccelerationStructure, Image, SampledImage, Sampler};
        matches!(self.ty(self.innermost(ty)), Image(_) | Sampler | SampledImage(_) | AccelerationStructure)
    }

    /// Whether a value is a pointer or handle, which the targets cannot keep in a variable.
    pub fn is_reference(&self, value: Id) -> bool {
        matches!(self.kind(value), Type::Pointer(..)) || self.is_handle(self.type_of(value))
    }

    /// The first result of `test` on a type or on any type inside it.
    pub fn find_in_type<T>(&self, ty: Id, test: &mut impl FnMut(Type) -> Option<T>) -> Option<T> {
        test(self.ty(ty)).or_else(|| match self.ty(ty) {
            Type::Array { element: inner, .. } | Type::Pointer(_, inner) | Type::SampledImage(inner) => {
                self.find_in_type(inner, test)
            }
            _ => self.members(ty).iter().find_map(|member| self.find_in_type(member.ty, test)),
        })
    }

    /// Whether a type holds no data: a struct of nothing, or only of such, or an array of them.
    pub fn is_empty(&self, ty: Id) -> bool {
        let ty = self.innermost(ty);
        matches!(self.ty(ty), Type::Struct(_)) && self.members(ty).iter().all(|member| self.is_empty(member.ty))
    }

    /// Every type, each after its parts.
    pub fn type_ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.types.numeric.as_flattened().iter().copied().filter(|&id| id != NONE).collect();
        ids.extend(self.types.others.values().chain(self.types.struct_ids.values()));
        ids.sort_unstable();
        ids
    }
}
