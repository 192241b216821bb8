//! The macros that generated code calls. They hold its `unsafe`, so users may forbid their own.

/// Asserts a struct's size and offsets, and makes it `Pod`, `Default` and `ShaderLayout`.
///
/// The default is zero, but for the fields that are listed with another.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_struct {
    (
        $name:ident, size $size:literal { $($field:ident: $offset:literal),* $(,)? }
        $(, default { $($initialized:ident: $initial:expr),* $(,)? })?
    ) => {
        impl $crate::ShaderLayout for $name {
            const SHAPE: &'static $crate::host::shape::Shape = &$crate::host::shape::Shape::structure::<Self>(&const {
                let value = ::core::mem::MaybeUninit::<Self>::uninit();
                let _base = value.as_ptr();
                [$($crate::host::shape::Field::of_pod(
                    ::core::stringify!($field),
                    ::core::mem::offset_of!(Self, $field),
                    // SAFETY: the address is within `value`, and nothing is read from it.
                    unsafe { &raw const (*_base).$field },
                )),*]
            });
        }

        const _: () = <$name as $crate::ShaderLayout>::SHAPE.assert_filled($size, &[$($offset),*]);

        // SAFETY: the assertion above proves that `Pod` fields cover every byte.
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl $crate::bytemuck::Pod for $name {}

        impl $name {
            /// All zeros, for use in constants.
            // SAFETY: the type is `Zeroable`.
            pub const ZERO: Self = unsafe { ::core::mem::zeroed() };
        }

        impl ::core::default::Default for $name {
            #[inline]
            #[allow(unused_mut, clippy::let_and_return)]
            fn default() -> Self {
                let mut value: Self = $crate::bytemuck::Zeroable::zeroed();
                $($(value.$initialized = $initial;)*)?
                value
            }
        }
    };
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
            #[must_use]
            pub fn size_for(count: usize) -> u64 {
                <Self as $crate::host::RuntimeSized>::size_for(count)
            }

            /// Views a buffer's bytes as this header and its elements.
            ///
            /// # Errors
            /// If the bytes are misaligned, or too few for the header.
            pub fn split(bytes: &[u8]) -> ::core::result::Result<(&Self, &[$element]), $crate::bytemuck::PodCastError> {
                <Self as $crate::host::RuntimeSized>::split(bytes)
            }

            /// Like [`split`](Self::split), for writing.
            ///
            /// # Errors
            /// If the bytes are misaligned, or too few for the header.
            pub fn split_mut(
                bytes: &mut [u8],
            ) -> ::core::result::Result<(&mut Self, &mut [$element]), $crate::bytemuck::PodCastError> {
                <Self as $crate::host::RuntimeSized>::split_mut(bytes)
            }
        }
    };
}

/// Keeps its tokens only if this crate has the feature `wgpu`, which a user's `cfg` cannot see.
#[cfg(feature = "wgpu")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_wgpu {
    (@literal $name:ident { $($always:tt)* } { $($gated:tt)* }) => { $crate::host::$name { $($always)* $($gated)* } };
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "wgpu"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_wgpu {
    (@literal $name:ident { $($always:tt)* } { $($gated:tt)* }) => { $crate::host::$name { $($always)* } };
    ($($items:tt)*) => {};
}

/// A [`PipelineLayout`](super::PipelineLayout).
#[doc(hidden)]
#[macro_export]
macro_rules! __pipeline_layout {
    (groups: [$($group:ident),*], features: [$($feature:ident),*], immediate_size: $size:literal) => {
        $crate::__with_wgpu!(@literal PipelineLayout {} {
            groups: &[$($group::LAYOUT),*],
            features: &[$($crate::host::gpu::wgpu::Features::$feature),*],
            immediate_size: $size,
        })
    };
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
