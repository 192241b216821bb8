//! What Metal can do, and from which version of its language.

use crate::compiler::ir::{BuiltIn, StorageClass};
use crate::compiler::model::Stage;
use crate::compiler::passes::capabilities::{BuiltInUse, Capabilities, Feature, ONLY_FOR_VULKAN, Support};
use crate::layout::Rule;

pub(super) const CAPABILITIES: Capabilities =
    Capabilities { target: "Metal", layout_rule: Rule::Metal, support, built_in_name: |used| Some(built_in(used)?.0) };

/// A language version, as major and minor.
pub(super) type Version = (u8, u8);

/// The first version with `array<T, N>` of any type.
pub(super) const BASE_VERSION: Version = (2, 0);

fn support(feature: Feature) -> Support {
    use Feature::*;
    use Support::{No, Yes};
    match feature {
        FurtherStage | PerPrimitiveInput => No(ONLY_FOR_VULKAN),
        AccelerationStructureAddress => No("bind the acceleration structure"),
        DeviceAddress => Yes,
        Float64 => No("use `float`"),
        IntegerOfOtherWidth => Yes,
        RayQuery => Yes,
        FloatAtomicInBuffer => Yes,
        OtherAtomic => No("use `int` or `uint`, with `atomicCompSwap` if need be"),
        MemoryFence => Yes,
        AcquireRelease => Yes,
        DataBetweenWorkgroups => Yes,
        SubgroupBarrier => Yes,
        SubgroupInVertexStage => No("do it in a compute shader"),
        SubgroupClusterOrScan => No("build it from `subgroupShuffle`"),
        Subgroup64 => No("split them into two 32-bit halves"),
        DerivativeOutsideFragmentStage => No("use `textureLod`, or give the kernel derivative groups"),
        DerivativeInKernel => Yes,
        LodQueryInKernel => No("compute the level from `dFdx` and `dFdy`"),
        InterpolationAtPoint => Yes,
        PerVertexInput => Yes,
        HelperInvocationQuery => Yes,
        Interlock => Yes,
        DeviceAddressUnderInterlock => No("bind the buffer"),
        // Once Metal shades each sample, it orders only the fragments of one sample.
        PixelInterlockPerSample => No("use sample interlock"),
        PostDepthCoverage => Yes,
        ObservableEarlyTests => Yes,
        VertexStageStores => Yes,
        UnsizedResourceArray => Yes,
        TexelBuffer => Yes,
        MultisampledArray => Yes,
        MultisampledStorage => No("draw into it"),
        DepthTexture3d => No("use an array texture"),
        SamplerWithAndWithoutComparison => Yes,
        SparseResidency => Yes,
        SparseTexelBuffer => No("read it in the ordinary way"),
        TextureAtomic => Yes,
        LodQuery => Yes,
        GatherLevel => No("fetch the four texels"),
        StorageTextureLevel => No("bind a view of that level"),
        DynamicSampleOffset => No("add the offset, divided by the size, to the coordinate"),
        MinLod => Yes,
        ComparisonLevel => Yes,
        DepthBiasOrGradients => Yes,
        IntegerSampling => Yes,
    }
}

/// A built-in's attribute, and the first version that has it on both macOS and iOS.
///
/// A sample's position and a fragment's clip distances have no attribute, and the printer makes them from others.
pub(super) fn built_in(used: BuiltInUse) -> Option<(&'static str, Version)> {
    use BuiltIn::*;
    use Stage::{Compute, Fragment, Vertex};
    use StorageClass::{Input, Output};
    Some(match (used.stage, used.class, used.built_in) {
        (Vertex, Input, VertexIndex) => ("vertex_id", BASE_VERSION),
        (Vertex, Input, InstanceIndex) => ("instance_id", BASE_VERSION),
        (Vertex, Input, BaseVertex) => ("base_vertex", BASE_VERSION),
        (Vertex, Input, BaseInstance) => ("base_instance", BASE_VERSION),
        (Vertex | Fragment, Input, ViewIndex) => ("amplification_id", (2, 3)),
        (Vertex, Output, PointSize) => ("point_size", BASE_VERSION),
        (Vertex, Output, ClipDistance) | (Fragment, Input, ClipDistance) => ("clip_distance", BASE_VERSION),
        (Vertex, Output, Position) | (Fragment, Input, FragCoord) => ("position", BASE_VERSION),
        (Vertex, Output, Layer) | (Fragment, Input, Layer) => ("render_target_array_index", (2, 1)),
        (Vertex, Output, ViewportIndex) | (Fragment, Input, ViewportIndex) => ("viewport_array_index", (2, 1)),
        (Fragment, Input, FrontFacing) => ("front_facing", BASE_VERSION),
        (Fragment, Input, PointCoord) => ("point_coord", BASE_VERSION),
        (Fragment, Input, SampleId) => ("sample_id", BASE_VERSION),
        (Fragment, Input, SamplePosition) => ("sample_position", BASE_VERSION),
        (Fragment, Input, PrimitiveId) => ("primitive_id", (2, 3)),
        (Fragment, Input, BaryCoordKHR | BaryCoordNoPerspKHR) => ("barycentric_coord", (2, 3)),
        (Fragment, Input | Output, SampleMask) => ("sample_mask", BASE_VERSION),
        (Fragment, Output, FragDepth) => ("depth", BASE_VERSION),
        (Fragment, Output, FragStencilRefEXT) => ("stencil", (2, 1)),
        (Compute, Input, GlobalInvocationId) => ("thread_position_in_grid", BASE_VERSION),
        (Compute, Input, LocalInvocationId) => ("thread_position_in_threadgroup", BASE_VERSION),
        (Compute, Input, LocalInvocationIndex) => ("thread_index_in_threadgroup", BASE_VERSION),
        (Compute, Input, WorkgroupId) => ("threadgroup_position_in_grid", BASE_VERSION),
        (Compute, Input, NumWorkgroups) => ("threadgroups_per_grid", BASE_VERSION),
        (Compute, Input, SubgroupId) => ("simdgroup_index_in_threadgroup", (2, 2)),
        (Compute, Input, NumSubgroups) => ("simdgroups_per_threadgroup", (2, 2)),
        (Compute | Fragment, Input, SubgroupSize) => ("threads_per_simdgroup", (2, 2)),
        (Compute | Fragment, Input, SubgroupLocalInvocationId) => ("thread_index_in_simdgroup", (2, 2)),
        _ => return None,
    })
}
