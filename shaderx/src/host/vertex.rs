//! Descriptions of vertex buffers.

use crate::layout::Scalar;

/// The layout of one vertex buffer: `LAYOUT` on a generated vertex struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexBuffer {
    /// The size of the struct.
    pub stride: u32,
    /// Whether it advances for each instance, not for each vertex.
    pub per_instance: bool,
    /// One attribute for each location.
    pub attributes: &'static [VertexAttribute],
    /// The same attributes, since wgpu borrows them in its own type.
    #[cfg(wgpu)]
    #[doc(hidden)]
    pub wgpu_attributes: &'static [super::gpu::wgpu::VertexAttribute],
}

/// Where one location's value is in a vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexAttribute {
    /// The location in WGSL, and the attribute index in Metal.
    pub location: u32,
    /// Its distance from the start of the struct.
    pub offset: u32,
    /// How it is stored.
    pub format: VertexFormat,
}

macro_rules! vertex_formats {
    ($($variant:ident $name:literal: [$stored:ident; $len:literal] as $read:ident, $metal:literal;)*) => {
        /// How a vertex attribute is stored. Variants are named as wgpu's are.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum VertexFormat {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl VertexFormat {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in WebGPU and in settings.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The type and number of the values that store it.
            pub const fn stored(self) -> (Scalar, u32) {
                match self {
                    $(Self::$variant => (Scalar::$stored, $len),)*
                }
            }

            /// The 32-bit type that a shader reads its components as.
            pub const fn read_as(self) -> Scalar {
                match self {
                    $(Self::$variant => Scalar::$read,)*
                }
            }

            /// The raw value of its `MTLVertexFormat`.
            pub const fn metal(self) -> usize {
                match self {
                    $(Self::$variant => $metal,)*
                }
            }
        }
    };
}

vertex_formats! {
    Float32 "float32": [F32; 1] as F32, 28;
    Float32x2 "float32x2": [F32; 2] as F32, 29;
    Float32x3 "float32x3": [F32; 3] as F32, 30;
    Float32x4 "float32x4": [F32; 4] as F32, 31;
    Sint32 "sint32": [I32; 1] as I32, 32;
    Sint32x2 "sint32x2": [I32; 2] as I32, 33;
    Sint32x3 "sint32x3": [I32; 3] as I32, 34;
    Sint32x4 "sint32x4": [I32; 4] as I32, 35;
    Uint32 "uint32": [U32; 1] as U32, 36;
    Uint32x2 "uint32x2": [U32; 2] as U32, 37;
    Uint32x3 "uint32x3": [U32; 3] as U32, 38;
    Uint32x4 "uint32x4": [U32; 4] as U32, 39;
    Float16 "float16": [F16; 1] as F32, 53;
    Float16x2 "float16x2": [F16; 2] as F32, 25;
    Float16x4 "float16x4": [F16; 4] as F32, 27;
    Sint16 "sint16": [I16; 1] as I32, 50;
    Sint16x2 "sint16x2": [I16; 2] as I32, 16;
    Sint16x4 "sint16x4": [I16; 4] as I32, 18;
    Uint16 "uint16": [U16; 1] as U32, 49;
    Uint16x2 "uint16x2": [U16; 2] as U32, 13;
    Uint16x4 "uint16x4": [U16; 4] as U32, 15;
    Snorm16 "snorm16": [I16; 1] as F32, 52;
    Snorm16x2 "snorm16x2": [I16; 2] as F32, 22;
    Snorm16x4 "snorm16x4": [I16; 4] as F32, 24;
    Unorm16 "unorm16": [U16; 1] as F32, 51;
    Unorm16x2 "unorm16x2": [U16; 2] as F32, 19;
    Unorm16x4 "unorm16x4": [U16; 4] as F32, 21;
    Sint8 "sint8": [I8; 1] as I32, 46;
    Sint8x2 "sint8x2": [I8; 2] as I32, 4;
    Sint8x4 "sint8x4": [I8; 4] as I32, 6;
    Uint8 "uint8": [U8; 1] as U32, 45;
    Uint8x2 "uint8x2": [U8; 2] as U32, 1;
    Uint8x4 "uint8x4": [U8; 4] as U32, 3;
    Snorm8 "snorm8": [I8; 1] as F32, 48;
    Snorm8x2 "snorm8x2": [I8; 2] as F32, 10;
    Snorm8x4 "snorm8x4": [I8; 4] as F32, 12;
    Unorm8 "unorm8": [U8; 1] as F32, 47;
    Unorm8x2 "unorm8x2": [U8; 2] as F32, 7;
    Unorm8x4 "unorm8x4": [U8; 4] as F32, 9;
    Unorm8x4Bgra "unorm8x4-bgra": [U8; 4] as F32, 42;
    Unorm10_10_10_2 "unorm10-10-10-2": [U32; 1] as F32, 41;
}
