//! What WebGPU can do, and which of its optional features that takes.

use crate::compiler::ir::{BuiltIn, StorageClass};
use crate::compiler::model::{Access, Stage, StorageFormat, WgpuFeature, WgslFeature};
use crate::compiler::passes::capabilities::{BuiltInUse, Capabilities, Feature, ONLY_FOR_VULKAN, Support};
use crate::layout::Rule;

pub(super) const CAPABILITIES: Capabilities = Capabilities {
    target: "WGSL",
    layout_rule: Rule::WgslStorage,
    support,
    built_in_name: |used| Some(built_in(used)?.0),
};

/// The most elements that an array can be made from at once.
pub(super) const MAX_ARRAY_CONSTRUCTOR: u32 = 2047;
pub(super) const MAX_PARAMETERS: usize = 255;
/// The most that Tint loads or stores at once.
pub(super) const MAX_VALUE_BYTES: u32 = 65536;

const ONLY_METAL: &str = "do without it, or build only for Metal with the setting `targets`";

/// A way out, and the one that native wgpu has.
macro_rules! or_wgpu {
    ($way_out:literal) => {
        concat!($way_out, ", or set `wgsl-dialect = \"wgpu\"` for native wgpu")
    };
}

fn support(feature: Feature) -> Support {
    use Feature::*;
    use Support::No;
    match feature {
        FurtherStage | PerPrimitiveInput => No(ONLY_FOR_VULKAN),
        AccelerationStructureAddress => No("bind the acceleration structure"),
        DeviceAddress => No("bind a buffer, or build only for Metal with the setting `targets`"),
        Float64 => No("use `float`"),
        IntegerOfOtherWidth => No(or_wgpu!("use 32-bit integers, build only for Metal with the setting `targets`")),
        RayQuery => No(or_wgpu!("build only for Metal with the setting `targets`")),
        FloatAtomicInBuffer => No(or_wgpu!("use `int` or `uint`, with `atomicCompSwap` if need be")),
        OtherAtomic => No(or_wgpu!("use `int` or `uint`, with `atomicCompSwap` if need be")),
        MemoryFence => No("follow it with `barrier()`, or split the work into two dispatches"),
        AcquireRelease => No("put a `barrier()` between the writer and the reader"),
        DataBetweenWorkgroups => No("read the data in a later dispatch or pass"),
        SubgroupBarrier => No("use `barrier()`"),
        SubgroupInVertexStage => No("do it in a compute shader"),
        SubgroupClusterOrScan => No("build it from `subgroupShuffle`"),
        Subgroup64 => No("split them into two 32-bit halves"),
        DerivativeOutsideFragmentStage => No("use `textureLod`"),
        DerivativeInKernel => No("use `textureLod`, or build only for Metal with the setting `targets`"),
        LodQueryInKernel => No("use `textureLod`"),
        InterpolationAtPoint => No("declare the input `centroid` or `sample`"),
        PerVertexInput => No(ONLY_METAL),
        HelperInvocationQuery => No("track `discard` in a variable"),
        Interlock => No(ONLY_METAL),
        DeviceAddressUnderInterlock => No("bind the buffer"),
        PixelInterlockPerSample => No("use sample interlock"),
        PostDepthCoverage => No(ONLY_METAL),
        ObservableEarlyTests => No("test against a depth texture in the shader, and remove `early_fragment_tests`"),
        VertexStageStores => No(or_wgpu!("write it from a compute or fragment shader, through a binding of its own")),
        UnsizedResourceArray => No(or_wgpu!("give it a length, use an array texture")),
        TexelBuffer => No("use a storage buffer"),
        MultisampledArray => No("bind each layer as a texture of its own"),
        MultisampledStorage => No("draw into it"),
        DepthTexture3d => No("use an array texture"),
        SamplerWithAndWithoutComparison => No("declare a sampler for each"),
        SparseResidency => No("sample the texture in the ordinary way"),
        SparseTexelBuffer => No("use a storage buffer"),
        TextureAtomic => No(or_wgpu!("keep the values in a storage buffer")),
        LodQuery => No("compute it from `dFdx` and `dFdy`"),
        GatherLevel => No("fetch the four texels"),
        StorageTextureLevel => No("bind a view of that level"),
        DynamicSampleOffset => No("add the offset, divided by the size, to the coordinate"),
        MinLod => No("set it on the sampler, or use `textureLod`"),
        ComparisonLevel => No("compare at level zero, on a view of the level"),
        DepthBiasOrGradients => No("use `textureLod`"),
        IntegerSampling => No("use `texelFetch`"),
    }
}

/// A built-in's name, and the optional feature that has it.
pub(super) fn built_in(used: BuiltInUse) -> Option<(&'static str, Option<WgslFeature>)> {
    use BuiltIn::*;
    use Stage::{Compute, Fragment, Vertex};
    use StorageClass::{Input, Output};
    const SUBGROUPS: Option<WgslFeature> = Some(WgslFeature::Subgroups);
    Some(match (used.stage, used.class, used.built_in) {
        (Vertex, Input, VertexIndex) => ("vertex_index", None),
        (Vertex, Input, InstanceIndex) => ("instance_index", None),
        (Vertex | Fragment, Input, ViewIndex) => ("view_index", Some(WgslFeature::Wgpu(WgpuFeature::Multiview))),
        (Vertex, Output, Position) | (Fragment, Input, FragCoord) => ("position", None),
        (Vertex, Output, ClipDistance) => ("clip_distances", Some(WgslFeature::ClipDistances)),
        (Fragment, Input, FrontFacing) => ("front_facing", None),
        (Fragment, Input, SampleId) => ("sample_index", None),
        (Fragment, Input, PrimitiveId) => ("primitive_index", Some(WgslFeature::PrimitiveIndex)),
        (Fragment, Input | Output, SampleMask) => ("sample_mask", None),
        (Fragment, Output, FragDepth) => ("frag_depth", None),
        (Compute, Input, GlobalInvocationId) => ("global_invocation_id", None),
        (Compute, Input, LocalInvocationId) => ("local_invocation_id", None),
        (Compute, Input, LocalInvocationIndex) => ("local_invocation_index", None),
        (Compute, Input, WorkgroupId) => ("workgroup_id", None),
        (Compute, Input, NumWorkgroups) => ("num_workgroups", None),
        (Compute, Input, SubgroupId) => ("subgroup_id", SUBGROUPS),
        (Compute, Input, NumSubgroups) => ("num_subgroups", SUBGROUPS),
        (Compute | Fragment, Input, SubgroupSize) => ("subgroup_size", SUBGROUPS),
        (Compute | Fragment, Input, SubgroupLocalInvocationId) => ("subgroup_invocation_id", SUBGROUPS),
        _ => return None,
    })
}

/// The optional features that a storage texture needs. `None` if WebGPU has no such texture.
pub(super) fn storage_texture(format: StorageFormat, access: Access) -> Option<&'static [WgslFeature]> {
    const TIERS: [WgslFeature; 2] = [WgslFeature::TextureFormatsTier1, WgslFeature::TextureFormatsTier2];
    let tier = match access {
        Access::Read | Access::Write => format.tier(),
        Access::ReadWrite => format.read_write_tier()?,
    };
    Some(&TIERS[..tier.into()])
}
