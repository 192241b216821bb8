//! GLSL and HLSL, through shaderc's program `glslc` or its library.
//!
//! shaderc never sees the user's files. It gets clean copies under plain names, with their includes
//! resolved, so that shaders with different defines and search paths share one start of `glslc`,
//! which costs as much as compiling a hundred of them.

#[cfg_attr(feature = "shaderc", path = "library.rs")]
#[cfg_attr(not(feature = "shaderc"), path = "glslc.rs")]
mod backend;
mod merge;
mod messages;
mod registers;
mod unit;

use std::collections::BTreeMap;

pub(crate) use self::backend::identify;
use self::unit::Unit;
use super::includes::Files;
use super::{Binary, FileName, Job, Language, Outcome, entry_points, job};
use crate::compiler::model::Stage;
use crate::compiler::system::parallel::{cores, parallel_map};
use crate::compiler::{Diagnostic, Location};

/// Below this many shaders, another start of the compiler costs more than it saves.
const SMALLEST_BATCH: usize = 12;
/// Keeps the command line within what Windows allows.
const LARGEST_BATCH: usize = 400;

/// The SPIR-V of one unit, or its errors.
type Compiled = Result<Vec<u8>, Vec<Diagnostic>>;

pub(crate) fn compile(jobs: &[&Job]) -> Vec<Outcome<Binary>> {
    if jobs.is_empty() {
        return Vec::new();
    }
    let batches = (jobs.len() / SMALLEST_BATCH).clamp(1, cores()).max(jobs.len().div_ceil(LARGEST_BATCH));
    let batches = jobs.chunks(jobs.len().div_ceil(batches)).collect();
    parallel_map(batches, compile_batch).into_iter().flatten().collect()
}

fn compile_batch(jobs: &[&Job]) -> Vec<Outcome<Binary>> {
    let mut files = Files::default();
    let prepared: Vec<_> = jobs.iter().enumerate().map(|(index, job)| prepare(job, index, &mut files)).collect();
    let units = || prepared.iter().flat_map(|outcome| outcome.module.iter().flatten());

    let mut results = BTreeMap::new();
    for language in [Language::Glsl, Language::Hlsl] {
        let units: Vec<&Unit> = units().filter(|unit| unit.language == language).collect();
        if !units.is_empty() {
            results.extend(units.iter().map(|unit| unit.file_name(0)).zip(backend::compile(&units)));
        }
    }
    prepared.into_iter().map(|outcome| outcome.and_then(|units| finish(&units, &mut results))).collect()
}

/// One unit for each entry point of the job's file.
fn prepare(job: &Job, index: usize, files: &mut Files) -> Outcome<Vec<Unit>> {
    let (mut included, mut asks_for_target) = (Vec::new(), false);
    let mut outcome = job::read_shader(&job.path).and_then(|text| {
        let (language, entry_points) = entry_points_of(job, &text).map_err(|error| vec![error])?;
        let units = entry_points.into_iter().enumerate().map(|(entry, (function, stage))| {
            let tree = files.resolve(job, &text, format!("sx{index}e{entry}"));
            (included, asks_for_target) = (tree.dependencies.clone(), tree.asks_for_target);
            Unit::new(job, language, function, stage, tree).map_err(|error| vec![error])
        });
        units.collect()
    });
    outcome.dependencies.append(&mut included);
    outcome.asks_for_target |= asks_for_target;
    outcome
}

fn entry_points_of(job: &Job, text: &str) -> Result<(Language, BTreeMap<String, Stage>), Diagnostic> {
    job.check_defines()?;
    let FileName { language, stage, .. } = FileName::checked(&job.path)?;
    match (language, stage.and_then(Result::ok)) {
        (Language::Glsl, Some(stage)) => Ok((language, [("main".to_owned(), stage)].into())),
        (_, stage) => Ok((language, entry_points::find(job, text, stage)?)),
    }
}

fn finish(units: &[Unit], results: &mut BTreeMap<String, Compiled>) -> Result<Binary, Vec<Diagnostic>> {
    let mut merged: Option<Binary> = None;
    for unit in units {
        let spirv = results.remove(&unit.file_name(0)).unwrap_or(Ok(Vec::new()))?;
        let binary =
            Binary::new(spirv).with_file_names(&|name| Some(unit.path_of(name)?.to_string_lossy().into_owned()));
        merged = Some(match merged {
            Some(merged) => {
                merge::merge(&merged, &binary).map_err(|error| vec![error.at(Location::in_file(unit.path()))])?
            }
            None => binary,
        });
    }
    merged.ok_or_else(Vec::new)
}
