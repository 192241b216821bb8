//! The interface of a program: all that a host must know to use its code.

mod array_constant;
mod entry_point;
mod msl;
mod queries;
mod resource;
mod spirv;
mod stage;
mod types;
mod wgpu_features;

use serde::{Deserialize, Serialize};

pub use self::array_constant::ArrayConstant;
pub use self::entry_point::*;
pub use self::msl::*;
pub use self::resource::*;
pub use self::spirv::{Descriptor, Spirv};
pub use self::stage::{PipelineKind, Stage};
pub use self::types::*;
pub use self::wgpu_features::WgpuFeature;
use super::Diagnostic;
use crate::layout::Scalar;

/// Modules that were linked and translated together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Program {
    /// What the host sees.
    pub interface: Interface,
    /// The code of each module, in the order given.
    pub code: Vec<Code>,
}

/// The reflection of a program. It follows from the declarations, whatever the targets.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Interface {
    /// The entry points of all modules, in order.
    pub entry_points: Vec<EntryPoint>,
    /// The vertex and fragment entry points that make a pipeline together, in order. If there is
    /// a vertex entry point, each fragment entry point is in some pair.
    pub pairs: Vec<Pair>,
    /// Declared resources in (set, binding) order, each split sampler after its texture, and
    /// then the added buffers. Two share a binding only if no pipeline uses both.
    pub resources: Vec<Resource>,
    /// The structs that device addresses lead to, but for those inside another of them. An address itself is a `u64`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub addressed_types: Vec<Struct>,
    /// The descriptor sets that are Metal argument buffers. An empty set has none.
    pub argument_buffers: Vec<ArgumentBuffer>,
    /// The first Metal buffer slot that no resource takes. Vertex buffers go from here up.
    pub first_vertex_buffer_slot: u32,
    /// The specialization constants and WGSL overrides that can be set at run time, by id.
    pub overrides: Vec<Override>,
    /// The scalar constants outside functions, enumerators, and specialization constants fixed at build time.
    pub constants: Vec<Constant>,
    /// The constants that are vectors, matrices or arrays.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub array_constants: Vec<ArrayConstant>,
}

/// One module's code, with all of its entry points. A target that was not asked for is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Code {
    /// The WGSL, or why there is none.
    pub wgsl: Option<Result<Wgsl, Diagnostic>>,
    /// The Metal code, or why there is none.
    pub msl: Option<Result<Msl, Diagnostic>>,
    /// The SPIR-V, or why there is none.
    pub spirv: Option<Result<Spirv, Diagnostic>>,
}

impl Code {
    /// Why the code of a target that was asked for is missing.
    pub fn refusals(&self) -> impl Iterator<Item = &Diagnostic> {
        let wgsl = self.wgsl.iter().filter_map(|result| result.as_ref().err());
        let msl = self.msl.iter().filter_map(|result| result.as_ref().err());
        wgsl.chain(msl).chain(self.spirv.iter().filter_map(|result| result.as_ref().err()))
    }

    /// The WGSL, if it was asked for and not refused.
    pub fn built_wgsl(&self) -> Option<&Wgsl> {
        self.wgsl.as_ref()?.as_ref().ok()
    }

    /// The Metal code, if it was asked for and not refused.
    pub fn built_msl(&self) -> Option<&Msl> {
        self.msl.as_ref()?.as_ref().ok()
    }

    /// The SPIR-V, if it was asked for and not refused.
    pub fn built_spirv(&self) -> Option<&Spirv> {
        self.spirv.as_ref()?.as_ref().ok()
    }
}

/// WGSL source text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wgsl {
    /// The text.
    pub source: String,
    /// What it needs beyond core WebGPU.
    pub features: Vec<WgslFeature>,
    /// What it needs of a device's limits.
    pub limits: WgslLimits,
}

/// The limits that only the finished WGSL can tell, each for the entry point that needs the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WgslLimits {
    /// `maxComputeWorkgroupStorageSize`, with overrides at their defaults.
    pub workgroup_storage: u32,
    /// `maxInterStageShaderVariables`.
    pub inter_stage_variables: u32,
}

impl WgslLimits {
    /// What serves both.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self {
            workgroup_storage: self.workgroup_storage.max(other.workgroup_storage),
            inter_stage_variables: self.inter_stage_variables.max(other.inter_stage_variables),
        }
    }
}

impl Wgsl {
    /// Text that needs these features.
    pub fn new(source: impl Into<String>, features: Vec<WgslFeature>) -> Self {
        Self { source: source.into(), features, limits: WgslLimits::default() }
    }
}

/// An optional feature of WebGPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WgslFeature {
    /// `f16` values.
    ShaderF16,
    /// Clip distances.
    ClipDistances,
    /// Two blend sources.
    DualSourceBlending,
    /// Subgroup operations and built-ins.
    Subgroups,
    /// The index of a fragment's primitive.
    PrimitiveIndex,
    /// Push constants as immediates.
    Immediates,
    /// Storage textures in formats beyond the core ones.
    TextureFormatsTier1,
    /// Read-write storage textures in formats beyond the 32-bit single-channel ones.
    TextureFormatsTier2,
    /// One that only native wgpu has.
    #[serde(untagged)]
    Wgpu(WgpuFeature),
}

impl WgslFeature {
    /// Its name among WebGPU's `GPUFeatureName`s. Immediates are a feature of the language there.
    pub const fn webgpu_name(self) -> Option<&'static str> {
        match self {
            Self::ShaderF16 => Some("shader-f16"),
            Self::ClipDistances => Some("clip-distances"),
            Self::DualSourceBlending => Some("dual-source-blending"),
            Self::Subgroups => Some("subgroups"),
            Self::PrimitiveIndex => Some("primitive-index"),
            Self::TextureFormatsTier1 => Some("texture-formats-tier1"),
            Self::TextureFormatsTier2 => Some("texture-formats-tier2"),
            Self::Immediates | Self::Wgpu(_) => None,
        }
    }

    /// Its name among `wgpu::Features`. wgpu has no format tiers: what a storage format needs there
    /// follows from its binding.
    #[doc(hidden)]
    pub const fn wgpu_name(self) -> Option<&'static str> {
        match self {
            Self::ShaderF16 => Some("SHADER_F16"),
            Self::ClipDistances => Some("CLIP_DISTANCES"),
            Self::DualSourceBlending => Some("DUAL_SOURCE_BLENDING"),
            Self::Subgroups => Some("SUBGROUP"),
            Self::PrimitiveIndex => Some("PRIMITIVE_INDEX"),
            Self::Immediates => Some("IMMEDIATES"),
            Self::TextureFormatsTier1 | Self::TextureFormatsTier2 => None,
            Self::Wgpu(feature) => Some(feature.name()),
        }
    }
}

/// A scalar value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Value {
    /// Its type.
    pub scalar: Scalar,
    /// Its bits, zero-extended. A boolean is 0 or 1.
    pub bits: u64,
}

/// A constant that the host can set when it creates a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Override {
    /// Its name in the source.
    pub name: String,
    /// The specialization id, which is also the index of the Metal function constant.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// Its default. A WGSL override may have none, or one that depends on other overrides.
    pub default: Option<Value>,
    /// The key that sets it in WebGPU: the id, or the name of a WGSL override that states none.
    pub wgsl_key: String,
    /// The preprocessor macro that sets it on Metal, where a function constant cannot size an array.
    pub msl_macro: Option<String>,
    /// The modules that declare it, as indices into [`Program::code`].
    pub modules: Vec<usize>,
}

/// A constant whose value is final.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its name in the source.
    pub name: String,
    /// Its value.
    pub value: Value,
}
