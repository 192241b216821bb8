//! Textures whose every texel, level, layer and sample differs.

use ash::vk;
use fastrand::Rng;
use shaderx::compiler::model::{Dimension, ResourceKind, SampleType, StorageFormat};
use shaderx::layout::Scalar;

/// The width and height of what is drawn. Every 2D texture covers it.
pub const TARGET_SIZE: u32 = 32;
/// The only count of samples above one that WebGPU has.
pub const SEVERAL_SAMPLES: u32 = 4;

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

    /// The same for what is drawn to. WebGPU multisamples no channel wider than 16 bits.
    pub fn drawn(scalar: Scalar, samples: u32) -> Self {
        match scalar {
            _ if samples == 1 => Self::wide(scalar),
            _ if scalar.is_float() => format_of!(Rgba16Float, R16G16B16A16_SFLOAT, Channel::Number(Scalar::F16)),
            _ if scalar.is_signed() => format_of!(Rgba16Sint, R16G16B16A16_SINT, Channel::Number(Scalar::I16)),
            _ => format_of!(Rgba16Uint, R16G16B16A16_UINT, Channel::Number(Scalar::U16)),
        }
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
    /// Level after level. Empty for what cannot be uploaded to, which is cleared or painted instead.
    pub bytes: Vec<u8>,
}

impl Texture {
    pub fn attachment(format: Format, samples: u32) -> Self {
        Self {
            dimension: Dimension::D2,
            one_dimensional: false,
            size: [TARGET_SIZE, TARGET_SIZE, 1],
            levels: 1,
            samples,
            format,
            usage: Usage::Attachment,
            bytes: Vec::new(),
        }
    }

    /// The attachment that this one is resolved to.
    pub fn resolved(&self) -> Self {
        Self::attachment(self.format, 1)
    }

    /// For a multisampled texture that a shader reads, WGSL that draws another value into each sample.
    pub fn painter(&self) -> Option<String> {
        if self.samples == 1 || self.usage != Usage::Sampled {
            return None;
        }
        let (output, value) = match self.format.channel {
            Channel::Normalized(_) => ("@builtin(frag_depth) f32", "f32(noise.x) / 255"),
            Channel::Number(scalar) if scalar.is_float() => ("@location(0) vec4f", "vec4f(noise) / 256"),
            Channel::Number(scalar) if scalar.is_signed() => ("@location(0) vec4i", "vec4i(noise) - 128"),
            Channel::Number(_) => ("@location(0) vec4u", "noise"),
        };
        Some(format!(
            "@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {{
    return vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1);
}}
@fragment fn paint(@builtin(position) at: vec4f, @builtin(sample_index) sample: u32) -> {output} {{
    let noise = (u32(at.x) * 37 + u32(at.y) * 101 + sample * 59 + vec4u(0, 71, 142, 213)) % 256;
    return {value};
}}"
        ))
    }

    /// Noise for a resource, or `None` for a kind that the runners cannot make.
    pub fn noise(kind: &ResourceKind, one_dimensional: bool, rng: &mut Rng) -> Option<Self> {
        let (dimension, format, usage, samples) = match *kind {
            ResourceKind::Texture { dimension, sample, multisampled } => {
                let samples = if multisampled { SEVERAL_SAMPLES } else { 1 };
                (dimension, sampled_format(sample, samples), Usage::Sampled, samples)
            }
            ResourceKind::StorageTexture { dimension, format, .. } => {
                (dimension, Format::storage(format?)?, Usage::Storage, 1)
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
        let levels = if usage == Usage::Storage || samples > 1 { 1 } else { 4 };
        let mut texture = Self { dimension, one_dimensional, size, levels, samples, format, usage, bytes: Vec::new() };
        if samples == 1 {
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

fn sampled_format(sample: SampleType, samples: u32) -> Format {
    match sample {
        SampleType::Float | SampleType::UnfilterableFloat => Format::drawn(Scalar::F32, samples),
        SampleType::Sint => Format::drawn(Scalar::I32, samples),
        SampleType::Uint => Format::drawn(Scalar::U32, samples),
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
