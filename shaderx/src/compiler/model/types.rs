use serde::Serialize;

use crate::layout::{Major, Scalar};

/// A type with the offsets and strides that the source declares.
///
/// SPIR-V stores a block's `bool` as a 32-bit unsigned integer, and so it appears here.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    /// One value.
    Scalar(Scalar),
    /// Two to four values with nothing between them.
    Vector {
        /// The component type.
        scalar: Scalar,
        /// The number of components.
        len: u32,
    },
    /// A matrix.
    Matrix {
        /// The component type.
        scalar: Scalar,
        /// The number of columns.
        columns: u32,
        /// The number of rows.
        rows: u32,
        /// Whether columns or rows are stored.
        major: Major,
        /// The distance between the stored vectors.
        stride: u32,
    },
    /// An array.
    Array {
        /// The element type. A struct's size is the stride.
        element: Box<Type>,
        /// The number of elements, or `None` for a runtime-sized array.
        len: Option<u32>,
        /// The distance between elements.
        stride: u32,
    },
    /// A struct.
    Struct(Struct),
}

/// A struct or block that has at least one member.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Struct {
    /// Its name in the source.
    pub name: String,
    /// Its size with tail padding, or the offset of its runtime-sized array if it ends in one.
    pub size: u32,
    /// Its members by rising offset, without empty structs.
    pub members: Vec<Member>,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name in the source.
    pub name: String,
    /// Its distance from the start of the struct.
    pub offset: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The bytes of the value that the source gives a uniform at its declaration, from its offset.
    /// They may end before its padding does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial: Option<Vec<u8>>,
}

impl Member {
    /// A member at this offset.
    pub fn new(name: impl Into<String>, offset: u32, ty: Type) -> Self {
        Self { name: name.into(), offset, ty, initial: None }
    }
}

impl Type {
    /// The bytes that it takes. A runtime-sized array counts as empty.
    ///
    /// HLSL may place a member in the padding after an array's last element or a matrix's last
    /// vector, so the next member can start before this size ends.
    pub fn size(&self) -> u32 {
        match *self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Vector { scalar, len } => scalar.size() * len,
            Self::Matrix { columns, rows, major, stride, .. } => major.vectors(columns, rows).0.saturating_mul(stride),
            Self::Array { len, stride, .. } => len.unwrap_or(0).saturating_mul(stride),
            Self::Struct(Struct { size, .. }) => size,
        }
    }

    /// The stride of the runtime-sized array that it is or ends in.
    pub fn runtime_stride(&self) -> Option<u32> {
        match self {
            Self::Array { len: None, stride, .. } => Some(*stride),
            Self::Struct(inner) => inner.members.last()?.ty.runtime_stride(),
            _ => None,
        }
    }
}
