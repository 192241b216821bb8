//! The macros that generated code calls. They hold its `unsafe`, so users may forbid their own.
//!
//! Generated functions are `#[inline]`, so that rustc makes no machine code for the many that an app never calls.

/// Asserts a struct's size and offsets, and makes it `Pod` and `ShaderLayout`.
///
/// `as` names the module of [`fields`](super::shape::fields) for a field whose type is not shaderx's own.
#[doc(hidden)]
#[macro_export]
macro_rules! __pod_struct {
    ($name:ident, size $size:literal { $($field:ident: $offset:literal $(as $foreign:ident)?),* $(,)? }) => {
        impl $crate::ShaderLayout for $name {
            #[allow(unused_unsafe)]
            const SHAPE: &'static $crate::host::shape::Shape = &$crate::host::shape::Shape::structure::<Self>(&const {
                let value = ::core::mem::MaybeUninit::<Self>::uninit();
                let _base = value.as_ptr();
                // SAFETY: each address is that of a field of `value`, and nothing is read from it.
                unsafe {
                    [$($crate::host::shape::fields $(::$foreign)? ::describe(
                        ::core::stringify!($field),
                        _base,
                        &raw const (*_base).$field,
                    )),*]
                }
            });
        }

        const _: () = <$name as $crate::ShaderLayout>::SHAPE.assert_filled($size, &[$($offset),*]);

        // SAFETY: the assertion above proves that fields of plain data cover every byte.
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl $crate::bytemuck::Pod for $name {}
    };
}

/// [`pod_struct!`](super::pod_struct) with `ZERO` and `Default`, for a struct that fits on the stack.
///
/// The default is zero, but for the fields that are listed with another.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_struct {
    ($name:ident, size $size:literal $fields:tt $(, default { $($initialized:ident: $initial:expr),* $(,)? })?) => {
        $crate::__pod_struct!($name, size $size $fields);

        impl $name {
            /// All zeros, for use in constants.
            // SAFETY: the type is `Zeroable`.
            pub const ZERO: Self = unsafe { ::core::mem::zeroed() };
        }

        impl ::core::default::Default for $name {
            #[inline]
            #[allow(unused_mut, clippy::let_and_return)]
            fn default() -> Self {
                let mut value = Self::ZERO;
                $($(value.$initialized = $initial;)*)?
                value
            }
        }
    };
}

/// Gives a large struct `boxed`.
#[doc(hidden)]
#[macro_export]
macro_rules! __boxed_struct {
    ($name:ident $(, default { $($initialized:ident: $initial:expr),* $(,)? })?) => {
        impl $name {
            /// The default value, made on the heap without passing through the stack.
            #[inline]
            #[must_use]
            #[allow(unused_mut, clippy::let_and_return)]
            pub fn boxed() -> $crate::host::Box<Self> {
                let mut value = $crate::bytemuck::zeroed_box::<Self>();
                $($(value.$initialized = $initial;)*)?
                value
            }
        }
    };
}

/// Asserts that a type of the user's has each member of a shader's struct, by name, at its offset and in its type.
#[doc(hidden)]
#[macro_export]
macro_rules! __check_type {
    (
        $own:ty, replaces $name:literal, size $size:literal, exact $is_exact:literal,
        $([$($path:tt)*]: $expected:ty = $offset:literal,)*
    ) => {
        const _: () = {
            #[allow(unused_imports)]
            use $crate::host::shape::replacement::{Comparison, Probe, WithoutLayout as _};
            let comparison = Comparison::<$own>::new(::core::stringify!($own), $name);
            let value = ::core::mem::MaybeUninit::<$own>::uninit();
            let _base = value.as_ptr();
            $(
                // SAFETY: the address is within `value`, or the constant fails, and nothing is read from it.
                let field = unsafe { &raw const (*_base).$($path)* };
                // SAFETY: both addresses are within `value`.
                let offset = unsafe { field.byte_offset_from_unsigned(_base) };
                let path = ::core::stringify!($($path)*);
                comparison.member::<$expected, _, _>(path, $offset, (field, offset), |it| Probe::of(it).layout());
            )*
            comparison.size($size, $is_exact);
        };
    };
}

/// Fails with a clear message where a struct derives one of serde's traits and this crate's types lack it.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_serde {
    () => {
        ::core::compile_error!("the setting `derives` lists a trait of serde, which needs shaderx's feature `serde`");
    };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_serde {
    () => {};
}

/// Makes a struct the header of a buffer that ends in a runtime-sized array.
#[doc(hidden)]
#[macro_export]
macro_rules! __runtime_sized {
    ($name:ident, element $element:ty, min_size $min_size:literal) => {
        impl $crate::host::RuntimeSized for $name {
            type Element = $element;
            const MIN_SIZE: u64 = $min_size;
        }

        impl $name {
            /// The bytes that a buffer needs for this header and `count` elements.
            #[inline]
            #[must_use]
            pub fn size_for(count: usize) -> u64 {
                <Self as $crate::host::RuntimeSized>::size_for(count)
            }

            /// Views a buffer's bytes as this header and its elements.
            ///
            /// # Errors
            /// If the bytes are misaligned, or too few for the header.
            #[inline]
            pub fn split(bytes: &[u8]) -> ::core::result::Result<(&Self, &[$element]), $crate::bytemuck::PodCastError> {
                <Self as $crate::host::RuntimeSized>::split(bytes)
            }

            /// Like [`split`](Self::split), for writing.
            ///
            /// # Errors
            /// If the bytes are misaligned, or too few for the header.
            #[inline]
            pub fn split_mut(
                bytes: &mut [u8],
            ) -> ::core::result::Result<(&mut Self, &mut [$element]), $crate::bytemuck::PodCastError> {
                <Self as $crate::host::RuntimeSized>::split_mut(bytes)
            }
        }
    };
}

/// Keeps its tokens only if this crate has a feature for wgpu, which a user's `cfg` cannot see.
#[cfg(wgpu)]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_wgpu {
    (@literal $name:ident { $($always:tt)* } { $($gated:tt)* }) => { $crate::host::$name { $($always)* $($gated)* } };
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(wgpu))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_wgpu {
    (@literal $name:ident { $($always:tt)* } { $($gated:tt)* }) => { $crate::host::$name { $($always)* } };
    ($($items:tt)*) => {};
}

/// A [`VertexBuffer`](super::VertexBuffer).
#[doc(hidden)]
#[macro_export]
macro_rules! __vertex_buffer {
    (
        stride: $stride:literal, per_instance: $per_instance:literal,
        $(location $location:literal: $format:ident at $offset:literal,)*
    ) => {
        $crate::__with_wgpu!(@literal VertexBuffer {
            stride: $stride,
            per_instance: $per_instance,
            attributes: &[$($crate::host::VertexAttribute {
                location: $location,
                offset: $offset,
                format: $crate::host::VertexFormat::$format,
            }),*],
        } {
            wgpu_attributes: &[$($crate::host::gpu::wgpu::VertexAttribute {
                shader_location: $location,
                offset: $offset,
                format: $crate::host::gpu::wgpu::VertexFormat::$format,
            }),*],
        })
    };
}
