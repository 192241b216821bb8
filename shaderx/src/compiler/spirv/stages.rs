//! SPIR-V's names for the stages.

use rspirv::spirv::ExecutionModel;

use crate::compiler::model::Stage;

const MODELS: [(Stage, ExecutionModel); 14] = [
    (Stage::Vertex, ExecutionModel::Vertex),
    (Stage::Fragment, ExecutionModel::Fragment),
    (Stage::Compute, ExecutionModel::GLCompute),
    (Stage::TessellationControl, ExecutionModel::TessellationControl),
    (Stage::TessellationEvaluation, ExecutionModel::TessellationEvaluation),
    (Stage::Geometry, ExecutionModel::Geometry),
    (Stage::Task, ExecutionModel::TaskEXT),
    (Stage::Mesh, ExecutionModel::MeshEXT),
    (Stage::RayGeneration, ExecutionModel::RayGenerationKHR),
    (Stage::AnyHit, ExecutionModel::AnyHitKHR),
    (Stage::ClosestHit, ExecutionModel::ClosestHitKHR),
    (Stage::Miss, ExecutionModel::MissKHR),
    (Stage::Intersection, ExecutionModel::IntersectionKHR),
    (Stage::Callable, ExecutionModel::CallableKHR),
];

pub(crate) fn stage_of(model: ExecutionModel) -> Option<Stage> {
    MODELS.iter().find(|&&(_, own)| own == model).map(|&(stage, _)| stage)
}

pub(super) fn model_of(stage: Stage) -> ExecutionModel {
    MODELS.iter().find(|&&(own, _)| own == stage).expect("each stage has a model").1
}
