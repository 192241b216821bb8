//! Describes the fields of generated structs. Each `describe` also proves that its field is plain data.
//!
//! Offsets come from addresses, since each `offset_of!` is a further constant for rustc to check and evaluate.

use bytemuck::Pod;

use super::{Field, ShaderLayout, Shape};

/// A field of a built-in or generated type.
///
/// # Safety
/// `field` must point to a field of `*value`.
pub const unsafe fn describe<S, T: ShaderLayout + Pod>(name: &'static str, value: *const S, field: *const T) -> Field {
    assert!(T::SHAPE.size == size_of::<T>());
    // SAFETY: the caller promises it.
    Field { name, offset: unsafe { field.byte_offset_from_unsigned(value) }, shape: T::SHAPE }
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
    ///
    /// # Safety
    /// `field` must point to a field of `*value`.
    pub const unsafe fn describe<S, T: Plain>(name: &'static str, value: *const S, field: *const T) -> Field {
        // SAFETY: the caller promises it.
        Field { name, offset: unsafe { field.byte_offset_from_unsigned(value) }, shape: T::SHAPE }
    }
}

/// For the setting `types`.
pub mod replaced {
    use super::{Field, Pod, Shape};

    /// A field that holds a type of the user's, whose inside is checked where it is named.
    ///
    /// # Safety
    /// `field` must point to a field of `*value`.
    pub const unsafe fn describe<S, T: Pod>(name: &'static str, value: *const S, field: *const T) -> Field {
        // SAFETY: the caller promises it.
        let offset = unsafe { field.byte_offset_from_unsigned(value) };
        Field { name, offset, shape: &const { Shape::padding::<T>() } }
    }
}
