//! Where a Rust type keeps its values, and the checks that `#[derive(ShaderLayout)]` runs on that.
//!
//! All of it is `const fn`, so that rustc reports a mismatch while it compiles.
#![expect(clippy::result_large_err, reason = "a constant cannot box its message")]

mod against_block;
mod against_rule;
mod builtin;
#[doc(hidden)]
pub mod fields;
mod mismatch;
#[doc(hidden)]
pub mod replacement;

pub use self::against_block::check_block;
#[doc(hidden)]
pub use self::against_block::is_padding_name;
pub use self::against_rule::check_rule;
pub use self::mismatch::Mismatch;
use crate::layout::{Major, Scalar};

/// A type whose bytes can be compared with a shader's. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no shader layout",
    label = "not a scalar, vector, matrix, array or checked struct",
    note = "derive `ShaderLayout` for a nested struct; `glam` and `mint` types need shaderx's feature of that name"
)]
pub trait ShaderLayout {
    /// Where the type keeps its values.
    const SHAPE: &'static Shape;
}

/// Where a type keeps its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The type's size.
    pub size: usize,
    /// What it is made of.
    pub kind: Kind,
}

/// What a type is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Bytes that no shader reads.
    Padding,
    /// One value.
    Scalar(Scalar),
    /// Components, stored columns or rows, or array elements.
    Sequence(Sequence),
    /// Named fields.
    Struct(&'static [Field]),
}

/// Equal parts at equal distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sequence {
    /// What the shader takes it for.
    pub role: Role,
    /// One part.
    pub element: &'static Shape,
    /// The number of parts.
    pub len: usize,
    /// The distance between them.
    pub stride: usize,
}

/// What a shader takes a [`Sequence`] for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A vector.
    Vector,
    /// A vector that is packed on Metal, like `packed_float3`. Other rules have no such thing.
    PackedVector,
    /// A matrix.
    Matrix(Major),
    /// An array.
    Array,
}

/// A field of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in Rust.
    pub name: &'static str,
    /// Its offset in Rust.
    pub offset: usize,
    /// Its type.
    pub shape: &'static Shape,
}

impl Shape {
    /// `T` as a struct with these fields.
    pub const fn structure<T>(fields: &'static [Field]) -> Self {
        Self { size: size_of::<T>(), kind: Kind::Struct(fields) }
    }

    /// `T` as padding.
    pub const fn padding<T>() -> Self {
        Self { size: size_of::<T>(), kind: Kind::Padding }
    }

    /// The same values at the start of a `T`.
    #[must_use]
    pub const fn resized<T>(&self) -> Self {
        Self { size: size_of::<T>(), kind: self.kind }
    }

    /// A Rust array taken for an array, however short it is.
    ///
    /// # Panics
    /// If it is no array.
    #[must_use]
    pub const fn as_array(&self) -> Self {
        let Kind::Sequence(sequence) = self.kind else { panic!("`#[layout(array)]` needs an array") };
        Self { size: self.size, kind: Kind::Sequence(Sequence { role: Role::Array, ..sequence }) }
    }

    /// A vector taken for a packed one.
    ///
    /// # Panics
    /// If it is no vector.
    #[must_use]
    pub const fn as_packed(&self) -> Self {
        let Kind::Sequence(vector @ Sequence { role: Role::Vector, .. }) = self.kind else {
            panic!("`#[layout(packed)]` needs a vector")
        };
        Self { size: self.size, kind: Kind::Sequence(Sequence { role: Role::PackedVector, ..vector }) }
    }

    /// Asserts that a struct has this size, and fields at these offsets with no gap between them.
    #[doc(hidden)]
    pub const fn assert_filled(&self, size: usize, offsets: &[usize]) {
        let Kind::Struct(fields) = self.kind else { panic!("not a struct") };
        let (mut index, mut end) = (0, 0);
        while index < fields.len() {
            assert!(fields[index].offset == offsets[index], "a field is not at the shader's offset");
            assert!(fields[index].offset == end, "a field follows implicit padding");
            end += fields[index].shape.size;
            index += 1;
        }
        assert!(self.size == size && end == size, "the struct does not have the shader's size");
    }
}

impl Field {
    const fn is_padding(&self) -> bool {
        matches!(self.shape.kind, Kind::Padding)
    }
}
