//! GLSL, through shaderc's program `glslc` or its library.
//!
//! shaderc never sees the user's files. It gets clean copies under plain names, with their includes
//! resolved, so that shaders with different defines and search paths share one start of `glslc`,
//! which costs as much as compiling a hundred of them.

#[cfg_attr(feature = "shaderc", path = "library.rs")]
#[cfg_attr(not(feature = "shaderc"), path = "glslc.rs")]
mod backend;
pub(super) mod constants;
mod messages;
mod unit;

pub(crate) use self::backend::identify;
use self::unit::Unit;
use super::includes::Files;
use super::{Binary, FileName, Job, Outcome, job};
use crate::compiler::Diagnostic;
use crate::compiler::system::parallel::{cores, parallel_map};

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
    let units: Vec<&Unit> = prepared.iter().flat_map(|outcome| &outcome.module).collect();
    let mut results = if units.is_empty() { Vec::new() } else { backend::compile(&units) }.into_iter();
    let finish = |outcome: Outcome<Unit>| {
        outcome.and_then(|unit| {
            let binary = Binary::new(results.next().unwrap_or(Ok(Vec::new()))?);
            Ok(binary.with_file_names(&|name| Some(unit.path_of(name)?.to_string_lossy().into_owned())))
        })
    };
    prepared.into_iter().map(finish).collect()
}

fn prepare(job: &Job, index: usize, files: &mut Files) -> Outcome<Unit> {
    let (mut included, mut asks_for_target) = (Vec::new(), false);
    let mut outcome = job::read_shader(&job.path).and_then(|text| {
        job.check_defines().map_err(|error| vec![error])?;
        let stage = FileName::checked(&job.path).map_err(|error| vec![error])?.stage.and_then(Result::ok);
        let tree = files.resolve(job, &text, format!("sx{index}"));
        (included, asks_for_target) = (tree.dependencies.clone(), tree.asks_for_target);
        Unit::new(job, stage.expect("only a name with a stage is GLSL"), tree).map_err(|error| vec![error])
    });
    outcome.dependencies.append(&mut included);
    outcome.asks_for_target |= asks_for_target;
    outcome
}
