//! Textures whose every texel, level and layer differs.

use ash::vk;
use fastrand::Rng;
use shaderx::compiler::model::{Dimension, ResourceKind, SampleType, StorageFormat};
use shaderx::layout::Scalar;

/// The width and height of what is drawn. Every 2D texture covers it.
pub const TARGET_SIZE: u32 = 32;

/// One channel of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A float or an integer.
    Number(Scalar),
    /// A fraction of this many bytes.
    Normalized(u32),
}

impl Channel {
    pub fn size(self) -> usize {
        match self {
            Self::Number(scalar) => scalar.size() as usize,
            Self::Normalized(size) => size as usize,
        }
    }
}

/// A texel format, as each API names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub wgpu: wgpu::TextureFormat,
    pub vulkan: vk::Format,
    pub channel: Channel,
}

macro_rules! format_of {
    ($wgpu:ident, $vulkan:ident, $channel:expr) => {
        Format { wgpu: wgpu::TextureFormat::$wgpu, vulkan: vk::Format::$vulkan, channel: $channel }
    };
}

macro_rules! storage_formats {
    ($format:expr; $($name:ident $vulkan:ident $channel:expr,)*) => {
        match $format {
            $(StorageFormat::$name => Some(format_of!($name, $vulkan, $channel)),)*
            _ => None,
        }
    };
}

impl Format {
    /// The depth attachment's.
    pub const DEPTH: Self = format_of!(Depth32Float, D32_SFLOAT, Channel::Number(Scalar::F32));
    /// The only depth format that WebGPU can upload to.
    const SAMPLED_DEPTH: Self = format_of!(Depth16Unorm, D16_UNORM, Channel::Normalized(2));

    fn storage(format: StorageFormat) -> Option<Self> {
        use Channel::{Normalized, Number};
        storage_formats! { format;
            Rgba32Float R32G32B32A32_SFLOAT Number(Scalar::F32),
            Rg32Float R32G32_SFLOAT Number(Scalar::F32),
            R32Float R32_SFLOAT Number(Scalar::F32),
            Rgba16Float R16G16B16A16_SFLOAT Number(Scalar::F16),
            Rgba8Unorm R8G8B8A8_UNORM Normalized(1),
            R8Unorm R8_UNORM Normalized(1),
            Rgba32Sint R32G32B32A32_SINT Number(Scalar::I32),
            R32Sint R32_SINT Number(Scalar::I32),
            Rgba32Uint R32G32B32A32_UINT Number(Scalar::U32),
            Rgba8Uint R8G8B8A8_UINT Number(Scalar::U8),
            R32Uint R32_UINT Number(Scalar::U32),
        }
    }

    /// Four 32-bit channels that a shader sees as `scalar`.
    pub fn wide(scalar: Scalar) -> Self {
        let format = match scalar {
            _ if scalar.is_float() => StorageFormat::Rgba32Float,
            _ if scalar.is_signed() => StorageFormat::Rgba32Sint,
            _ => StorageFormat::Rgba32Uint,
        };
        Self::storage(format).expect("the wide formats are in the table")
    }

    pub fn channels(self) -> usize {
        self.wgpu.components().into()
    }

    pub fn texel_size(self) -> usize {
        self.channels() * self.channel.size()
    }
}

/// What a texture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Sampled,
    Storage,
    Attachment,
}

/// A texture and its contents.
#[derive(Clone, Debug)]
pub struct Texture {
    pub dimension: Dimension,
    /// Whether the SPIR-V declares it one-dimensional, whatever WGSL binds.
    pub one_dimensional: bool,
    /// The width, the height, and the depth or the number of layers.
    pub size: [u32; 3],
    pub levels: u32,
    pub samples: u32,
    pub format: Format,
    pub usage: Usage,
    /// Level after level. Empty for what cannot be uploaded to, which is cleared instead.
    pub bytes: Vec<u8>,
}

impl Texture {
    /// What a multisampled texture is cleared to.
    pub const MULTISAMPLED_COLOR: [f32; 4] = [0.25, 0.5, 0.75, 1.0];

    pub fn attachment(format: Format) -> Self {
        Self {
            dimension: Dimension::D2,
            one_dimensional: false,
            size: [TARGET_SIZE, TARGET_SIZE, 1],
            levels: 1,
            samples: 1,
            format,
            usage: Usage::Attachment,
            bytes: Vec::new(),
        }
    }

    /// Noise for a resource, or `None` for a kind that the runners cannot make.
    pub fn noise(kind: &ResourceKind, one_dimensional: bool, rng: &mut Rng) -> Option<Self> {
        let (dimension, format, usage, multisampled) = match *kind {
            ResourceKind::Texture { dimension, sample, multisampled } => {
                (dimension, sampled_format(sample), Usage::Sampled, multisampled)
            }
            ResourceKind::StorageTexture { dimension, format, .. } => {
                (dimension, Format::storage(format?)?, Usage::Storage, false)
            }
            _ => return None,
        };
        let height = if one_dimensional { 1 } else { TARGET_SIZE };
        let size = match dimension {
            Dimension::D1 | Dimension::D2 => [48, height, 1],
            Dimension::D2Array => [48, height, 3],
            Dimension::D3 => [TARGET_SIZE, 16, 4],
            Dimension::Cube => [16, 16, 6],
            Dimension::CubeArray => [16, 16, 12],
            Dimension::Buffer => return None,
        };
        let levels = if usage == Usage::Storage || multisampled { 1 } else { 4 };
        let samples = if multisampled { 4 } else { 1 };
        let mut texture = Self { dimension, one_dimensional, size, levels, samples, format, usage, bytes: Vec::new() };
        if !multisampled {
            let size: usize = (0..levels).map(|level| texture.level_bytes(level)).sum();
            (0..size / format.channel.size()).for_each(|_| push_noise(format.channel, rng, &mut texture.bytes));
        }
        Some(texture)
    }

    /// The size of a level, in the form of [`Self::size`].
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|extent| (extent >> level).max(1));
        [width, height, if self.dimension == Dimension::D3 { depth } else { self.size[2] }]
    }

    pub fn level_bytes(&self, level: u32) -> usize {
        self.level_size(level).iter().product::<u32>() as usize * self.format.texel_size()
    }

    pub fn is_depth(&self) -> bool {
        self.format.wgpu.has_depth_aspect()
    }
}

fn sampled_format(sample: SampleType) -> Format {
    match sample {
        SampleType::Float | SampleType::UnfilterableFloat => Format::wide(Scalar::F32),
        SampleType::Sint => Format::wide(Scalar::I32),
        SampleType::Uint => Format::wide(Scalar::U32),
        SampleType::Depth => Format::SAMPLED_DEPTH,
    }
}

fn push_noise(channel: Channel, rng: &mut Rng, bytes: &mut Vec<u8>) {
    let bits = match channel {
        Channel::Number(Scalar::F32) => rng.f32().to_bits(),
        Channel::Number(Scalar::F16) => half::f16::from_f32(rng.f32()).to_bits().into(),
        Channel::Number(Scalar::I32) => rng.i32(-999..999).cast_unsigned(),
        Channel::Number(_) => rng.u32(..999),
        Channel::Normalized(_) => rng.u32(..),
    };
    bytes.extend(&bits.to_le_bytes()[..channel.size()]);
}
