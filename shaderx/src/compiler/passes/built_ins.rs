//! The built-in inputs and outputs of each target.

use crate::compiler::Target;
use crate::compiler::ir::{BuiltIn, StorageClass};
use crate::compiler::model::{Stage, WgslFeature};
use crate::layout::Scalar;

/// A built-in that at least one target has.
pub(crate) struct Definition {
    built_in: BuiltIn,
    class: StorageClass,
    stages: &'static [Stage],
    /// The type that both targets give it. A clip distance is an array of this.
    pub shape: (Scalar, u32),
    /// The attribute's name on each target; empty if the target has none.
    wgsl: &'static str,
    msl: &'static str,
    pub wgsl_feature: Option<WgslFeature>,
    pub msl_version: (u8, u8),
}

impl Definition {
    const fn needing(self, wgsl_feature: Option<WgslFeature>, msl_version: (u8, u8)) -> Self {
        Self { wgsl_feature, msl_version, ..self }
    }

    pub fn attribute(&self, target: Target) -> &'static str {
        if target == Target::Wgsl { self.wgsl } else { self.msl }
    }
}

const fn input(
    built_in: BuiltIn,
    stages: &'static [Stage],
    shape: (Scalar, u32),
    wgsl: &'static str,
    msl: &'static str,
) -> Definition {
    Definition {
        built_in,
        class: StorageClass::Input,
        stages,
        shape,
        wgsl,
        msl,
        wgsl_feature: None,
        msl_version: (0, 0),
    }
}

const fn output(
    built_in: BuiltIn,
    stages: &'static [Stage],
    shape: (Scalar, u32),
    wgsl: &'static str,
    msl: &'static str,
) -> Definition {
    Definition { class: StorageClass::Output, ..input(built_in, stages, shape, wgsl, msl) }
}

const VERTEX: &[Stage] = &[Stage::Vertex];
const FRAGMENT: &[Stage] = &[Stage::Fragment];
const COMPUTE: &[Stage] = &[Stage::Compute];
const NOT_VERTEX: &[Stage] = &[Stage::Fragment, Stage::Compute];
const NOT_COMPUTE: &[Stage] = &[Stage::Vertex, Stage::Fragment];
const UINT: (Scalar, u32) = (Scalar::U32, 1);
const UINT3: (Scalar, u32) = (Scalar::U32, 3);
const FLOAT: (Scalar, u32) = (Scalar::F32, 1);
const FLOAT4: (Scalar, u32) = (Scalar::F32, 4);
const SUBGROUPS: Option<WgslFeature> = Some(WgslFeature::Subgroups);

#[rustfmt::skip]
const DEFINITIONS: &[Definition] = &[
    output(BuiltIn::Position, VERTEX, FLOAT4, "position", "position"),
    output(BuiltIn::PointSize, VERTEX, FLOAT, "", "point_size"),
    output(BuiltIn::ClipDistance, VERTEX, FLOAT, "clip_distances", "clip_distance").needing(Some(WgslFeature::ClipDistances), (0, 0)),
    output(BuiltIn::Layer, VERTEX, UINT, "", "render_target_array_index"),
    output(BuiltIn::ViewportIndex, VERTEX, UINT, "", "viewport_array_index"),
    input(BuiltIn::VertexIndex, VERTEX, UINT, "vertex_index", "vertex_id"),
    input(BuiltIn::InstanceIndex, VERTEX, UINT, "instance_index", "instance_id"),
    input(BuiltIn::BaseVertex, VERTEX, UINT, "", "base_vertex"),
    input(BuiltIn::BaseInstance, VERTEX, UINT, "", "base_instance"),
    input(BuiltIn::ViewIndex, NOT_COMPUTE, UINT, "", "amplification_id").needing(None, (2, 3)),
    input(BuiltIn::FragCoord, FRAGMENT, FLOAT4, "position", "position"),
    input(BuiltIn::FrontFacing, FRAGMENT, (Scalar::Bool, 1), "front_facing", "front_facing"),
    input(BuiltIn::PointCoord, FRAGMENT, (Scalar::F32, 2), "", "point_coord"),
    input(BuiltIn::SampleId, FRAGMENT, UINT, "sample_index", "sample_id"),
    input(BuiltIn::SampleMask, FRAGMENT, UINT, "sample_mask", "sample_mask"),
    input(BuiltIn::Layer, FRAGMENT, UINT, "", "render_target_array_index"),
    input(BuiltIn::ViewportIndex, FRAGMENT, UINT, "", "viewport_array_index"),
    input(BuiltIn::PrimitiveId, FRAGMENT, UINT, "primitive_index", "primitive_id").needing(Some(WgslFeature::PrimitiveIndex), (2, 3)),
    input(BuiltIn::BaryCoordKHR, FRAGMENT, (Scalar::F32, 3), "", "barycentric_coord, center_perspective").needing(None, (2, 3)),
    input(BuiltIn::BaryCoordNoPerspKHR, FRAGMENT, (Scalar::F32, 3), "", "barycentric_coord, center_no_perspective").needing(None, (2, 3)),
    output(BuiltIn::FragDepth, FRAGMENT, FLOAT, "frag_depth", "depth"),
    output(BuiltIn::SampleMask, FRAGMENT, UINT, "sample_mask", "sample_mask"),
    output(BuiltIn::FragStencilRefEXT, FRAGMENT, UINT, "", "stencil").needing(None, (2, 1)),
    input(BuiltIn::GlobalInvocationId, COMPUTE, UINT3, "global_invocation_id", "thread_position_in_grid"),
    input(BuiltIn::LocalInvocationId, COMPUTE, UINT3, "local_invocation_id", "thread_position_in_threadgroup"),
    input(BuiltIn::LocalInvocationIndex, COMPUTE, UINT, "local_invocation_index", "thread_index_in_threadgroup"),
    input(BuiltIn::WorkgroupId, COMPUTE, UINT3, "workgroup_id", "threadgroup_position_in_grid"),
    input(BuiltIn::NumWorkgroups, COMPUTE, UINT3, "num_workgroups", "threadgroups_per_grid"),
    input(BuiltIn::SubgroupSize, NOT_VERTEX, UINT, "subgroup_size", "threads_per_simdgroup").needing(SUBGROUPS, (2, 2)),
    input(BuiltIn::SubgroupLocalInvocationId, NOT_VERTEX, UINT, "subgroup_invocation_id", "thread_index_in_simdgroup").needing(SUBGROUPS, (2, 2)),
    input(BuiltIn::SubgroupId, COMPUTE, UINT, "subgroup_id", "simdgroup_index_in_threadgroup").needing(SUBGROUPS, (2, 2)),
    input(BuiltIn::NumSubgroups, COMPUTE, UINT, "num_subgroups", "simdgroups_per_threadgroup").needing(SUBGROUPS, (2, 2)),
];

/// The built-in, if `target` has it in that stage and direction.
pub(crate) fn find(
    built_in: BuiltIn,
    class: StorageClass,
    stage: Stage,
    target: Target,
) -> Option<&'static Definition> {
    let found =
        DEFINITIONS.iter().find(|own| own.built_in == built_in && own.class == class && own.stages.contains(&stage));
    found.filter(|definition| !definition.attribute(target).is_empty())
}

/// What to call a built-in that a target lacks, and the way out.
pub(crate) fn describe(built_in: BuiltIn) -> (String, &'static str) {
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
