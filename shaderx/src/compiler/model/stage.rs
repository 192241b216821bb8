use serde::{Deserialize, Serialize};

use crate::host::Stages;

/// A stage of a pipeline. Only the target `spirv` has those after [`Compute`](Self::Compute).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each fragment.
    Fragment,
    /// Runs in workgroups.
    Compute,
    /// Runs for each control point of a patch, and says how finely to divide it.
    TessellationControl,
    /// Runs for each vertex of a divided patch.
    TessellationEvaluation,
    /// Runs for each primitive, and emits others.
    Geometry,
    /// Runs in workgroups, which start those of a mesh stage.
    Task,
    /// Runs in workgroups, which emit primitives.
    Mesh,
    /// Starts rays.
    RayGeneration,
    /// Runs for each hit that a ray may have.
    AnyHit,
    /// Runs for a ray's nearest hit.
    ClosestHit,
    /// Runs for a ray that hits nothing.
    Miss,
    /// Tests a ray against a shape in a box.
    Intersection,
    /// Is called by another ray-tracing stage.
    Callable,
}

/// Stages of different kinds are never in one pipeline.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PipelineKind {
    Render,
    Compute,
    RayTracing,
}

impl Stage {
    /// Its name in messages and in the reflection's JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
            Self::TessellationControl => "tessellation_control",
            Self::TessellationEvaluation => "tessellation_evaluation",
            Self::Geometry => "geometry",
            Self::Task => "task",
            Self::Mesh => "mesh",
            Self::RayGeneration => "ray_generation",
            Self::AnyHit => "any_hit",
            Self::ClosestHit => "closest_hit",
            Self::Miss => "miss",
            Self::Intersection => "intersection",
            Self::Callable => "callable",
        }
    }

    /// What a refusal calls it.
    pub(crate) fn description(self) -> String {
        format!("the {} stage", self.name().replace('_', " "))
    }

    /// Whether every target has it.
    pub const fn is_portable(self) -> bool {
        matches!(self, Self::Vertex | Self::Fragment | Self::Compute)
    }

    /// Whether it is a stage of a render pipeline that only Vulkan has.
    #[doc(hidden)]
    pub fn is_in_chain(self) -> bool {
        !self.is_portable() && self.pipeline() == PipelineKind::Render
    }

    /// Whether one pipeline can have an entry point of each. One for ray tracing has many of a stage.
    pub(crate) fn may_run_with(self, other: Self) -> bool {
        self.pipeline() == other.pipeline() && (self != other || self.pipeline() == PipelineKind::RayTracing)
    }

    pub(crate) const fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    #[doc(hidden)]
    pub const fn pipeline(self) -> PipelineKind {
        use Stage::*;
        match self {
            Vertex | TessellationControl | TessellationEvaluation | Geometry | Task | Mesh | Fragment => {
                PipelineKind::Render
            }
            Compute => PipelineKind::Compute,
            RayGeneration | AnyHit | ClosestHit | Miss | Intersection | Callable => PipelineKind::RayTracing,
        }
    }
}

impl From<Stage> for Stages {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::VERTEX,
            Stage::Fragment => Self::FRAGMENT,
            Stage::Compute => Self::COMPUTE,
            Stage::TessellationControl => Self::TESSELLATION_CONTROL,
            Stage::TessellationEvaluation => Self::TESSELLATION_EVALUATION,
            Stage::Geometry => Self::GEOMETRY,
            Stage::Task => Self::TASK,
            Stage::Mesh => Self::MESH,
            Stage::RayGeneration => Self::RAY_GENERATION,
            Stage::AnyHit => Self::ANY_HIT,
            Stage::ClosestHit => Self::CLOSEST_HIT,
            Stage::Miss => Self::MISS,
            Stage::Intersection => Self::INTERSECTION,
            Stage::Callable => Self::CALLABLE,
        }
    }
}
