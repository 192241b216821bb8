//! What a binary says beyond the IR.

use rspirv::spirv::{Capability, Decoration};

use crate::compiler::ir::ValueId;

pub(crate) struct Header {
    /// Of SPIR-V 1.
    pub minor_version: u32,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'static str>,
    /// Those that the IR does not keep.
    pub decorations: Vec<(ValueId, Decoration)>,
    pub has_names: bool,
    pub has_lines: bool,
}

impl Header {
    /// For a module at any point between the passes. Version 1.5 is the last in which a texel buffer may come
    /// with a sampler.
    pub(super) fn for_any_module() -> Self {
        let (capabilities, extensions) = (CAPABILITIES.to_vec(), EXTENSIONS.to_vec());
        Self { minor_version: 5, capabilities, extensions, decorations: Vec::new(), has_names: true, has_lines: false }
    }
}

const EXTENSIONS: &[&str] = &[
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_KHR_integer_dot_product",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_stencil_export",
    "SPV_KHR_fragment_shader_barycentric",
    "SPV_EXT_fragment_shader_interlock",
    "SPV_KHR_ray_query",
    "SPV_KHR_post_depth_coverage",
    "SPV_INTEL_shader_integer_functions2",
    "SPV_NV_compute_shader_derivatives",
];

/// All that a module which shaderx translates can need.
const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        Shader,
        Geometry,
        Float16,
        Float64,
        Int8,
        Int16,
        Int64,
        Int64Atomics,
        AtomicFloat32AddEXT,
        ClipDistance,
        CullDistance,
        SampleRateShading,
        InterpolationFunction,
        DeviceGroup,
        IntegerFunctions2INTEL,
        ComputeDerivativeGroupLinearKHR,
        ComputeDerivativeGroupQuadsKHR,
        DrawParameters,
        MultiView,
        MultiViewport,
        ShaderLayer,
        ShaderViewportIndex,
        StencilExportEXT,
        FragmentBarycentricKHR,
        FragmentShaderPixelInterlockEXT,
        FragmentShaderSampleInterlockEXT,
        SampleMaskPostDepthCoverage,
        RayQueryKHR,
        DemoteToHelperInvocation,
        DerivativeControl,
        InputAttachment,
        ImageQuery,
        ImageGatherExtended,
        MinLod,
        Image1D,
        ImageBuffer,
        ImageCubeArray,
        ImageMSArray,
        StorageImageMultisample,
        StorageImageExtendedFormats,
        StorageImageReadWithoutFormat,
        StorageImageWriteWithoutFormat,
        RuntimeDescriptorArray,
        VariablePointers,
        PhysicalStorageBufferAddresses,
        SparseResidency,
        DotProduct,
        DotProductInputAll,
        DotProductInput4x8BitPacked,
        GroupNonUniform,
        GroupNonUniformVote,
        GroupNonUniformArithmetic,
        GroupNonUniformBallot,
        GroupNonUniformShuffle,
        GroupNonUniformShuffleRelative,
        GroupNonUniformClustered,
        GroupNonUniformQuad,
    ]
};
