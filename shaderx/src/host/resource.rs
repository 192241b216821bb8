//! The words that describe textures and samplers, for generated code and for the reflection.

/// What a shader may do with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "compiler-core", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Access {
    /// Only read.
    Read,
    /// Only write. A buffer is never write-only, since WGSL has no such thing.
    Write,
    /// Both.
    ReadWrite,
}

/// The shape of a texture view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "compiler-core", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Dimension {
    /// One-dimensional.
    D1,
    /// Two-dimensional.
    D2,
    /// An array of two-dimensional layers.
    D2Array,
    /// Three-dimensional.
    D3,
    /// A cube.
    Cube,
    /// An array of cubes.
    CubeArray,
    /// A texel buffer, which only Metal has.
    Buffer,
}

/// What sampling a texture gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "compiler-core", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum SampleType {
    /// Floats, from a format that can be filtered.
    Float,
    /// Floats, from any format.
    UnfilterableFloat,
    /// Depth.
    Depth,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}

/// What a sampler may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "compiler-core", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum SamplerKind {
    /// Filter.
    Filtering,
    /// Take the nearest texel only.
    NonFiltering,
    /// Compare with a reference depth.
    Comparison,
}

macro_rules! storage_formats {
    ($($variant:ident $name:literal)*) => {
        /// The texel format of a storage texture. Variants are named as wgpu's are.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "compiler-core", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum StorageFormat {
            $(#[doc = concat!("`", $name, "`.")] #[cfg_attr(feature = "compiler-core", serde(rename = $name))] $variant,)*
        }

        impl StorageFormat {
            /// Every format. All but the last are in the order of SPIR-V's numbers, from 1.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in WGSL and in settings.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            #[cfg(wgpu)]
            pub(super) const fn to_wgpu(self) -> super::gpu::wgpu::TextureFormat {
                match self {
                    $(Self::$variant => super::gpu::wgpu::TextureFormat::$variant,)*
                }
            }
        }
    };
}

storage_formats! {
    Rgba32Float "rgba32float" Rgba16Float "rgba16float" R32Float "r32float"
    Rgba8Unorm "rgba8unorm" Rgba8Snorm "rgba8snorm" Rg32Float "rg32float"
    Rg16Float "rg16float" Rg11b10Ufloat "rg11b10ufloat" R16Float "r16float"
    Rgba16Unorm "rgba16unorm" Rgb10a2Unorm "rgb10a2unorm" Rg16Unorm "rg16unorm"
    Rg8Unorm "rg8unorm" R16Unorm "r16unorm" R8Unorm "r8unorm"
    Rgba16Snorm "rgba16snorm" Rg16Snorm "rg16snorm" Rg8Snorm "rg8snorm"
    R16Snorm "r16snorm" R8Snorm "r8snorm" Rgba32Sint "rgba32sint"
    Rgba16Sint "rgba16sint" Rgba8Sint "rgba8sint" R32Sint "r32sint"
    Rg32Sint "rg32sint" Rg16Sint "rg16sint" Rg8Sint "rg8sint"
    R16Sint "r16sint" R8Sint "r8sint" Rgba32Uint "rgba32uint"
    Rgba16Uint "rgba16uint" Rgba8Uint "rgba8uint" R32Uint "r32uint"
    Rgb10a2Uint "rgb10a2uint" Rg32Uint "rg32uint" Rg16Uint "rg16uint"
    Rg8Uint "rg8uint" R16Uint "r16uint" R8Uint "r8uint"
    Bgra8Unorm "bgra8unorm"
}
