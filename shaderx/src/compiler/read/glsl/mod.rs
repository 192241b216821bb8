//! GLSL, through shaderc's program `glslc` or its library.
//!
//! shaderc never sees the user's files. It gets clean copies under plain names, with their includes
//! resolved, so that shaders with different defines and search paths share one start of `glslc`,
//! which costs as much as compiling a hundred of them.

#[cfg_attr(feature = "shaderc", path = "library.rs")]
#[cfg_attr(not(feature = "shaderc"), path = "glslc.rs")]
mod backend;
mod batches;
mod messages;
mod reached;
mod unit;

use std::mem;

pub(crate) use self::backend::identify;
pub(crate) use self::reached::reached_includes;
use self::unit::Unit;
use super::includes::Files;
use super::preprocessor::with_files;
use super::{Binary, FileName, GlslDialect, Job, Outcome, job};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;
use crate::compiler::system::parallel::{cores, parallel_map};
use crate::compiler::{Diagnostic, Location};

/// The SPIR-V of one unit with the warnings about it, or its errors.
type Compiled = Result<(Vec<u8>, Vec<Diagnostic>), Vec<Diagnostic>>;

pub(crate) fn compile(jobs: &[&Job]) -> Vec<Outcome<Binary>> {
    if jobs.is_empty() {
        return Vec::new();
    }
    let numbered = jobs.iter().copied().enumerate().collect_vec();
    let prepare_all = |jobs: &[(usize, &Job)]| {
        let mut files = Files::default();
        jobs.iter().map(|&(index, job)| prepare(job, index, &mut files)).collect_vec()
    };
    let prepared = parallel_map(numbered.chunks(jobs.len().div_ceil(cores())).collect_vec(), prepare_all);
    let prepared = prepared.into_iter().flatten().collect_vec();
    let units = prepared.iter().flat_map(|outcome| &outcome.module).collect_vec();
    let mut results = batches::compile(&units).into_iter();
    let finish = |(outcome, compiled): (Outcome<Unit>, Option<Compiled>)| {
        outcome.and_read(|unit| {
            let (spirv, warnings) = match compiled.expect("each unit has a result") {
                Ok(compiled) => compiled,
                Err(errors) => return Outcome::new(Err(errors)),
            };
            let users_name = |name: &str| Some(unit.path_of(name)?.to_string_lossy().into_owned());
            let binary = Binary::from_glsl(spirv, unit.opengl.clone()).with_file_names(&users_name);
            Outcome { warnings, ..Outcome::new(Ok(binary)) }
        })
    };
    let with_result = |outcome: Outcome<Unit>| {
        let compiled = if outcome.module.is_ok() { results.next() } else { None };
        (outcome, compiled)
    };
    let mut outcomes = parallel_map(prepared.into_iter().map(with_result).collect_vec(), finish);
    suggest_opengl(jobs, &mut outcomes);
    outcomes
}

/// Many of OpenGL's habits give a plain syntax error. Trying the other dialect tells them from mistakes.
fn suggest_opengl(jobs: &[&Job], outcomes: &mut [Outcome<Binary>]) {
    let (mut retries, mut errors) = (Vec::new(), Vec::new());
    for (&job, outcome) in jobs.iter().zip(outcomes).filter(|(job, _)| job.glsl == GlslDialect::Vulkan) {
        let first = outcome.module.as_mut().err().and_then(|errors| errors.first_mut());
        if let Some(error) =
            first.filter(|error| error.help.is_none() && error.location.as_ref().is_some_and(|at| at.line.is_some()))
        {
            retries.push(Job { glsl: GlslDialect::Opengl, ..job.clone() });
            errors.push(error);
        }
    }
    for (error, retry) in errors.into_iter().zip(compile(&retries.iter().collect_vec())) {
        if retry.module.is_ok() {
            error.help = Some("this is OpenGL-style GLSL; set `glsl = \"opengl\"`".to_owned());
        }
    }
}

fn prepare(job: &Job, index: usize, files: &mut Files) -> Outcome<Unit> {
    let prefix = format!("sx{index}");
    if job.glsl == GlslDialect::Opengl {
        return with_files(job, |files| Unit::from_opengl(files, stage_of(job)?, prefix));
    }
    job::read_shader(&job.path).and_then(|text| Ok((stage_of(job)?, text))).and_read(|(stage, text)| {
        let mut tree = match files.resolve(job, &text, prefix) {
            Ok(tree) => tree,
            Err(error) => return Outcome::failed(error),
        };
        let (dependencies, includes) = (mem::take(&mut tree.dependencies), mem::take(&mut tree.includes));
        let asks_for_target = tree.asks_for_target;
        let unit = Unit::new(job, stage, tree).map_err(|error| vec![error]);
        Outcome { dependencies, includes, asks_for_target, ..Outcome::new(unit) }
    })
}

/// Also checks the job's defines.
fn stage_of(job: &Job) -> Result<Stage, Vec<Diagnostic>> {
    job.check_defines().map_err(|error| vec![error])?;
    let stage = FileName::of_shader(&job.path).map_err(|error| vec![error])?.stage;
    let stage = stage.expect("only a name with a stage is GLSL");
    if job.glsl == GlslDialect::Opengl && !stage.is_portable() {
        let help =
            "write its program in Vulkan's GLSL for the target `spirv`, or leave it out with the setting `exclude`";
        let error = Diagnostic::new(format!("{} cannot be read from OpenGL's GLSL", stage.description()));
        return Err(vec![error.at(Location::in_file(&job.path)).help(help)]);
    }
    Ok(stage)
}
