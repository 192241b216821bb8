//! shaderc as the program `glslc`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::unit::Unit;
use super::{Compiled, messages};
use crate::compiler::Diagnostic;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;
use crate::compiler::system::scratch::{Scratch, scratch_error};
use crate::compiler::system::tool::{Compiler, Ending, GLSLC, Run};

pub fn identify() -> Option<Compiler> {
    GLSLC.identify()
}

/// Compiles units with one start of `glslc` unless one of them brings it down.
pub fn compile(units: &[&Unit]) -> Vec<Compiled> {
    let mut all = Vec::new();
    // The two dialects take different flags.
    for units in units.chunk_by(|a, b| a.opengl.is_some() == b.opengl.is_some()) {
        let results = Batch::new(units).and_then(|batch| batch.compile(units));
        all.extend(results.unwrap_or_else(|error| vec![Err(vec![error]); units.len()]));
    }
    all
}

struct Batch {
    program: PathBuf,
    folder: Scratch,
}

impl Batch {
    fn new(units: &[&Unit]) -> Result<Self, Diagnostic> {
        let (program, folder) = (GLSLC.locate()?, Scratch::new()?);
        for (name, text) in units.iter().flat_map(|unit| unit.files()) {
            fs::write(folder.0.join(name), text).map_err(|error| scratch_error(&error))?;
        }
        Ok(Self { program, folder })
    }

    fn compile(&self, mut units: &[&Unit]) -> Result<Vec<Compiled>, Diagnostic> {
        let mut results = Vec::new();
        while !units.is_empty() {
            let run = self.run(units)?;
            let mut answers = self.answers(units, &run);
            // It works in order, so it was brought down by the unit after the last that it answered.
            let was_cut_short = matches!(run.ending, Ending::Crash(_) | Ending::TooSlow);
            let culprit = was_cut_short.then(|| answers.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
            answers.truncate(culprit.map_or(units.len(), |culprit| culprit + 1));
            let (done, rest) = units.split_at(answers.len());
            for (index, (unit, answer)) in done.iter().zip(answers).enumerate() {
                match answer {
                    Some(answer) => results.push(answer),
                    None if units.len() == 1 || (culprit == Some(index) && run.ending == Ending::TooSlow) => {
                        results.push(Err(vec![GLSLC.failure(&run, unit.path(), unit.time_limit)]));
                    }
                    // Some messages name no file. Alone, all that is printed is about this unit.
                    None => results.extend(self.compile(&[unit])?),
                }
            }
            units = rest;
        }
        Ok(results)
    }

    fn run(&self, units: &[&Unit]) -> Result<Run, Diagnostic> {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder.0).args(["-c", "-g", "--target-env=vulkan1.2"]);
        if units[0].opengl.is_some() {
            command.args(["-fauto-map-locations", "-fauto-bind-uniforms"]);
        }
        for unit in units {
            command.arg(format!("-fshader-stage={}", stage_name(unit.stage)));
            command.arg(unit.file_name(0));
        }

        // The time limit is for one shader, so it starts again with each output.
        let (mut done, mut last_progress) = (0, Duration::ZERO);
        GLSLC.run(&mut command, &mut |elapsed| {
            if let Some(last) = units[done..].iter().rposition(|unit| self.output(unit).exists()) {
                (done, last_progress) = (done + last + 1, elapsed);
            }
            elapsed - last_progress > units[done.min(units.len() - 1)].time_limit
        })
    }

    fn output(&self, unit: &Unit) -> PathBuf {
        self.folder.0.join(Path::new(&unit.file_name(0)).with_extension("spv"))
    }

    /// For each unit its errors or its SPIR-V, if the run gave either.
    fn answers(&self, units: &[&Unit], run: &Run) -> Vec<Option<Compiled>> {
        let mut lines: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for line in run.messages.lines() {
            lines.entry(line.split_once('_').map_or("", |(prefix, _)| prefix)).or_default().push(line);
        }
        // On a full disk the outputs that exist may be cut off.
        let is_whole = !run.messages.contains("error writing to output file");
        let answer = |unit: &&Unit| {
            let own_lines = lines.get(unit.tree.prefix.as_str()).into_iter().flatten().copied();
            let errors = messages::errors(unit, own_lines.clone());
            if errors.is_empty() {
                fs::read(self.output(unit))
                    .ok()
                    .filter(|_| is_whole)
                    .map(|spirv| Ok((spirv, messages::warnings(unit, own_lines))))
            } else {
                Some(Err(errors))
            }
        };
        units.iter().map(answer).collect_vec()
    }
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
        Stage::TessellationControl => "tesc",
        Stage::TessellationEvaluation => "tese",
        Stage::Geometry => "geom",
        Stage::Task => "task",
        Stage::Mesh => "mesh",
        Stage::RayGeneration => "rgen",
        Stage::AnyHit => "rahit",
        Stage::ClosestHit => "rchit",
        Stage::Miss => "rmiss",
        Stage::Intersection => "rint",
        Stage::Callable => "rcall",
    }
}
