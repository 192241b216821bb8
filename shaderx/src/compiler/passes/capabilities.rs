//! The terms in which a target says what it can do.

use crate::compiler::ir::{BuiltIn, StorageClass};
use crate::compiler::model::Stage;
use crate::layout::{Rule, Scalar};

pub(crate) struct Capabilities {
    /// What refusals call the target.
    pub target: &'static str,
    /// How it lays out a type that says nothing else.
    pub layout_rule: Rule,
    /// Its table of features: a `match` with a row for each, so that rustc asks it about a new one.
    pub support: fn(Feature) -> Support,
    /// Its name for a built-in, if it has that one.
    pub built_in_name: fn(BuiltInUse) -> Option<&'static str>,
}

pub(crate) enum Support {
    Yes,
    /// With the way out.
    No(&'static str),
}

pub(crate) const ONLY_FOR_VULKAN: &str =
    "build its program with `targets = [\"spirv\"]`, or leave the shader out with the setting `exclude`";

/// What a valid module may use, and some target lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// One besides the vertex, fragment and compute stages.
    FurtherStage,
    PerPrimitiveInput,
    AccelerationStructureAddress,
    DeviceAddress,
    Float64,
    IntegerOfOtherWidth,
    RayQuery,
    FloatAtomicInBuffer,
    OtherAtomic,
    MemoryFence,
    AcquireRelease,
    DataBetweenWorkgroups,
    SubgroupBarrier,
    SubgroupInVertexStage,
    SubgroupClusterOrScan,
    Subgroup64,
    DerivativeOutsideFragmentStage,
    DerivativeInKernel,
    LodQueryInKernel,
    InterpolationAtPoint,
    PerVertexInput,
    HelperInvocationQuery,
    Interlock,
    DeviceAddressUnderInterlock,
    PixelInterlockPerSample,
    PostDepthCoverage,
    ObservableEarlyTests,
    VertexStageStores,
    UnsizedResourceArray,
    TexelBuffer,
    MultisampledArray,
    MultisampledStorage,
    DepthTexture3d,
    SamplerWithAndWithoutComparison,
    SparseResidency,
    SparseTexelBuffer,
    TextureAtomic,
    LodQuery,
    GatherLevel,
    StorageTextureLevel,
    DynamicSampleOffset,
    MinLod,
    ComparisonLevel,
    DepthBiasOrGradients,
    IntegerSampling,
}

impl Feature {
    /// What a refusal calls it.
    pub fn description(self) -> &'static str {
        match self {
            Self::FurtherStage => "a tessellation, geometry, mesh or ray-tracing stage",
            Self::PerPrimitiveInput => "an input from a mesh stage's primitive",
            Self::AccelerationStructureAddress => "the address of an acceleration structure",
            Self::DeviceAddress => "a buffer device address",
            Self::Float64 => "a 64-bit float",
            Self::IntegerOfOtherWidth => "an integer of 8, 16 or 64 bits",
            Self::RayQuery => "a ray query",
            Self::FloatAtomicInBuffer | Self::OtherAtomic => "an atomic operation on anything but a 32-bit integer",
            Self::MemoryFence => "a memory barrier that orders atomics without a `barrier()`",
            Self::AcquireRelease => "passing data by an atomic's acquire and release, without a `barrier()`,",
            Self::DataBetweenWorkgroups => "passing data between workgroups or fragments while they run",
            Self::SubgroupBarrier => "a subgroup barrier",
            Self::SubgroupInVertexStage => "a subgroup operation in the vertex stage",
            Self::SubgroupClusterOrScan => "a clustered subgroup operation, or a scan that is not a sum or product,",
            Self::Subgroup64 => "subgroup arithmetic on 64-bit values",
            Self::DerivativeOutsideFragmentStage => {
                "a derivative or an implicit level of detail outside the fragment stage"
            }
            Self::DerivativeInKernel => "a derivative or an implicit level of detail in a compute shader",
            Self::LodQueryInKernel => "querying a texture's level of detail in a compute shader",
            Self::InterpolationAtPoint => "interpolation at a chosen point",
            Self::PerVertexInput => "an input that is not interpolated, but given for each vertex,",
            Self::HelperInvocationQuery => "asking for helper invocations",
            Self::Interlock => "fragment shader interlock",
            Self::DeviceAddressUnderInterlock => "a buffer device address under fragment shader interlock",
            Self::PixelInterlockPerSample => "pixel interlock in a shader that runs for each sample",
            Self::PostDepthCoverage => "post-depth coverage",
            Self::ObservableEarlyTests => "early fragment tests in a shader that stores, discards or writes depth",
            Self::VertexStageStores => "writable storage in the vertex stage",
            Self::UnsizedResourceArray => "an unsized array of resources",
            Self::TexelBuffer => "a texel buffer",
            Self::MultisampledArray => "a multisampled array texture",
            Self::MultisampledStorage => "writing to a multisampled texture",
            Self::DepthTexture3d => "a three-dimensional depth texture",
            Self::SamplerWithAndWithoutComparison => "one sampler both with and without comparison",
            Self::SparseResidency => "sparse texture residency",
            Self::SparseTexelBuffer => "the residency of a texel buffer",
            Self::TextureAtomic => "an atomic operation on a texture",
            Self::LodQuery => "querying a texture's level of detail",
            Self::GatherLevel => "a gather from another level than zero",
            Self::StorageTextureLevel => "a level of a storage texture",
            Self::DynamicSampleOffset => "a sampling offset that is not a constant from -8 to 7",
            Self::MinLod => "a least level of detail",
            Self::ComparisonLevel => "a depth comparison with a bias, gradients or a level other than zero",
            Self::DepthBiasOrGradients => "sampling a depth texture with a bias or gradients",
            Self::IntegerSampling => "sampling an integer texture",
        }
    }
}

/// A built-in as the input or output of one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BuiltInUse {
    pub stage: Stage,
    pub class: StorageClass,
    pub built_in: BuiltIn,
}

/// The type that the targets give a built-in, if any has it. A clip or cull distance is an array of this.
pub(crate) fn built_in_type(built_in: BuiltIn) -> Option<(Scalar, u32)> {
    use BuiltIn::*;
    Some(match built_in {
        Position | FragCoord => (Scalar::F32, 4),
        BaryCoordKHR | BaryCoordNoPerspKHR => (Scalar::F32, 3),
        PointCoord | SamplePosition => (Scalar::F32, 2),
        PointSize | ClipDistance | CullDistance | FragDepth => (Scalar::F32, 1),
        FrontFacing | FullyCoveredEXT => (Scalar::Bool, 1),
        FragSizeEXT => (Scalar::U32, 2),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => (Scalar::U32, 4),
        DrawIndex | DeviceIndex | ShadingRateKHR | PrimitiveShadingRateKHR | FragInvocationCountEXT => (Scalar::U32, 1),
        GlobalInvocationId | LocalInvocationId | WorkgroupId | NumWorkgroups => (Scalar::U32, 3),
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance | ViewIndex | Layer | ViewportIndex => (Scalar::U32, 1),
        SampleId | SampleMask | PrimitiveId | FragStencilRefEXT | LocalInvocationIndex => (Scalar::U32, 1),
        SubgroupSize | SubgroupLocalInvocationId | SubgroupId | NumSubgroups => (Scalar::U32, 1),
        _ => return None,
    })
}

/// What to call a built-in that a target lacks, and the way out.
pub(crate) fn describe_built_in(built_in: BuiltIn) -> (String, &'static str) {
    let (feature, help) = match built_in {
        BuiltIn::PointSize => {
            ("a point size other than 1", "draw instanced quads, or set `drop-point-size` to get points of one pixel")
        }
        BuiltIn::PointCoord => ("the point coordinate", "draw instanced quads, and pass the coordinate as a varying"),
        BuiltIn::CullDistance => ("a cull distance", "use a clip distance, or discard in the fragment stage"),
        BuiltIn::ClipDistance => ("reading a clip distance", "pass it as a varying too"),
        BuiltIn::ViewIndex => {
            ("multiview rendering", "draw each view in its own pass, and pass the index in a uniform")
        }
        BuiltIn::Layer | BuiltIn::ViewportIndex => ("choosing a layer or viewport", "draw each in its own pass"),
        BuiltIn::ShadingRateKHR | BuiltIn::PrimitiveShadingRateKHR => ("the fragment shading rate", "do without it"),
        _ => return (format!("the built-in {built_in:?}"), "pass the value in a uniform or a varying"),
    };
    (format!("{feature} ({built_in:?})"), help)
}
