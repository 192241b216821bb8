//! Describes the fields of generated structs. Each `describe` also proves that its field is plain data.

use bytemuck::Pod;

use super::{Field, ShaderLayout, Shape};

/// A field of a built-in or generated type.
pub const fn describe<T: ShaderLayout + Pod>(name: &'static str, offset: usize, _field: *const T) -> Field {
    assert!(T::SHAPE.size == size_of::<T>());
    Field { name, offset, shape: T::SHAPE }
}

/// For the setting `vectors`.
pub mod vector {
    use super::{Field, ShaderLayout};

    /// A vector or matrix of `glam` or `mint`, which need not be `Pod` by their own account.
    ///
    /// # Safety
    /// The type must meet all that `Pod` demands.
    #[diagnostic::on_unimplemented(
        message = "shaderx does not know `{Self}`",
        note = "the setting `vectors` needs shaderx's feature `mint`, or its feature for your release of `glam`"
    )]
    pub unsafe trait Plain: ShaderLayout + Copy + 'static {}

    // SAFETY: an array adds no padding.
    unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

    /// A field of such a type.
    pub const fn describe<T: Plain>(name: &'static str, offset: usize, _field: *const T) -> Field {
        Field { name, offset, shape: T::SHAPE }
    }
}

/// For the setting `types`.
pub mod replaced {
    use super::{Field, Pod, Shape};

    /// A field that holds a type of the user's, whose inside is checked where it is named.
    pub const fn describe<T: Pod>(name: &'static str, offset: usize, _field: *const T) -> Field {
        Field { name, offset, shape: &const { Shape::padding::<T>() } }
    }
}
