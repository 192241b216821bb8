use serde::Serialize;

use super::Type;
pub use crate::host::{Access, Dimension, SampleType, SamplerKind, StorageFormat};
use crate::layout::Scalar;

/// A buffer, texture or sampler that the host binds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resource {
    /// The variable's name, or the block's if the variable has none.
    pub name: String,
    /// Its descriptor set, which is its WGSL group.
    pub set: u32,
    /// Its binding in WGSL. This is the declared one, unless shaderx added or numbered the resource.
    pub binding: u32,
    /// Why it exists.
    pub role: Role,
    /// What it is.
    pub kind: ResourceKind,
    /// Whether it is an array of resources.
    pub count: Count,
    /// The WGSL binding of each element. Empty if WGSL binds nothing for it: immediates, buffer
    /// sizes, and unsized arrays outside wgpu's dialect.
    pub wgsl_bindings: Vec<u32>,
    /// It is one of wgpu's `binding_array`s, so its one binding holds every element.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_binding_array: bool,
    /// The most elements that an unsized `binding_array` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wgsl_capacity: Option<u32>,
    /// What WGSL declares it as, if its binding there needs more than `kind` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wgsl_type: Option<WgslType>,
    /// Where Metal finds it. Draw parameters have no slot unless they hold the index of the draw, and
    /// inactive buffer sizes have none if all slots are taken.
    pub msl: Option<MslSlot>,
    /// The entry points whose module declares it, as indices into
    /// [`Interface::entry_points`](super::Interface::entry_points).
    pub declared_in: Vec<usize>,
    /// The entry points that use it, as their language counts uses. If there are none, it is inactive.
    pub active_in: Vec<usize>,
    /// Some code asks for the length of its runtime-sized array.
    #[serde(skip)]
    pub is_measured: bool,
    /// No use, declaration or setting decides a texture's sample type or a sampler's kind, so another would do.
    #[serde(skip)]
    pub has_open_kind: bool,
}

/// A type of resource that reaches WGSL only from WGSL input, or in wgpu's dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WgslType {
    /// `texture_external`. On Metal it is an ordinary 2D texture.
    ExternalTexture,
    /// A storage texture with wgpu's access `atomic`.
    AtomicTexture,
    /// wgpu's `acceleration_structure`.
    AccelerationStructure,
}

/// Why a resource exists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The source declares it. The texture of a combined image sampler counts as declared.
    Declared,
    /// The sampler of the combined image sampler just before it in the list.
    SplitSampler,
    /// The push constants of all stages, as one uniform buffer or as WGSL immediates.
    PushConstants,
    /// A uniform buffer that tells WGSL the draw's base vertex and base instance. If a shader reads the
    /// draw's index, it has that too, for both targets.
    DrawParameters,
    /// A buffer that tells Metal the byte size of each buffer that ends in a runtime-sized array.
    /// It has one `u32` member for each, an array for an array of buffers. It is active only
    /// where the code asks for a length. An unsized array has a member only then: the `u64` address of its sizes.
    BufferSizes {
        /// The buffer behind each member, as an index into the list of resources.
        buffers: Vec<usize>,
    },
}

/// How many resources one declaration holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this length. Arrays of arrays are flattened.
    Array(u32),
    /// An array whose length the host decides.
    Unsized,
}

/// What a resource is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ResourceKind {
    /// A uniform or storage buffer.
    Buffer {
        /// `None` for a uniform buffer; how a storage buffer is declared to be used.
        storage: Option<Access>,
        /// Its contents: a struct, except where WGSL binds another type directly.
        #[serde(rename = "type")]
        ty: Type,
        /// The least size that may be bound, with one element of a runtime-sized array.
        min_size: u32,
        /// Whether it is bound with a dynamic offset.
        dynamic_offset: bool,
    },
    /// A texture that is sampled or fetched from. A subpass input is a 2D one.
    Texture {
        /// The view to bind. Sampled one-dimensional textures are two-dimensional, one texel high.
        dimension: Dimension,
        /// What its texels are.
        sample: SampleType,
        /// Whether it has several samples for each texel.
        multisampled: bool,
    },
    /// A texture that is read or written without a sampler.
    StorageTexture {
        /// The view to bind.
        dimension: Dimension,
        /// Its format, from the source or a setting.
        format: Option<StorageFormat>,
        /// The type of a texel's components.
        scalar: Scalar,
        /// How it is used.
        access: Access,
    },
    /// A sampler.
    Sampler(SamplerKind),
    /// The instances that ray queries are traced against. Only Metal has it, at a buffer slot.
    AccelerationStructure,
}

impl ResourceKind {
    /// Whether a shader may write to it.
    pub fn is_writable(&self) -> bool {
        match *self {
            Self::Buffer { storage: Some(access), .. } | Self::StorageTexture { access, .. } => access != Access::Read,
            _ => false,
        }
    }
}

/// Where a Metal function finds a resource. An array takes consecutive places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MslSlot {
    /// `[[buffer(n)]]`.
    Buffer(u32),
    /// `[[texture(n)]]`.
    Texture(u32),
    /// `[[sampler(n)]]`.
    Sampler(u32),
    /// `[[color(n)]]`, under framebuffer fetch.
    Color(u32),
    /// At this byte offset of its set's argument buffer: 8 bytes for each address or id. An
    /// unsized array is the address of a buffer of ids.
    Argument(u32),
}

/// A descriptor set as one Metal buffer. Its members are the set's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ArgumentBuffer {
    /// The set.
    pub set: u32,
    /// Its buffer slot.
    pub slot: u32,
    /// Its size in bytes.
    pub size: u32,
}

impl StorageFormat {
    /// The type that a shader reads its components as.
    pub fn scalar(self) -> Scalar {
        match self.name() {
            name if name.ends_with("sint") => Scalar::I32,
            name if name.ends_with("uint") => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    /// WebGPU's texture formats tier that allows reading or writing it; 0 is the core.
    pub(crate) fn tier(self) -> u8 {
        let is_core =
            ["r32", "rg32", "rgba32", "rgba8", "bgra8"].iter().any(|channels| self.name().starts_with(channels));
        u8::from(!is_core && !matches!(self, Self::Rgba16Float | Self::Rgba16Sint | Self::Rgba16Uint))
    }

    /// The tier that allows both at once, if any does.
    pub(crate) fn read_write_tier(self) -> Option<u8> {
        use StorageFormat::*;
        match self {
            R32Float | R32Sint | R32Uint => Some(0),
            R8Unorm | R8Uint | R8Sint | Rgba8Unorm | Rgba8Uint | Rgba8Sint | R16Uint | R16Sint | R16Float => Some(2),
            Rgba16Uint | Rgba16Sint | Rgba16Float | Rgba32Uint | Rgba32Sint | Rgba32Float => Some(2),
            _ => None,
        }
    }
}
