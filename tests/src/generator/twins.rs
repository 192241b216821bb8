//! Holds the HLSL spelling of a random program, on both targets, to what its GLSL twin's raw SPIR-V computes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::{fs, io, slice};

use shaderx::compiler::driver::{self, Job, MatrixOrder, Packing};
use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Options};

use super::check::{block, buffers, compare};
use super::{Spelling, spelled};
use crate::kernel::Kernel;
use crate::shader::{self, Failure, Shader};
use crate::spirv::{self, Flavor};
use crate::tools::parallel_map;

/// What came of some seeds.
#[derive(Debug, Default)]
pub struct TwinTally {
    /// The programs that were compared.
    pub compared: usize,
    /// The seeds whose HLSL gives something else, each with what is wrong.
    pub findings: Vec<(u64, String)>,
}

/// Writes both spellings of a program into `folder`.
pub fn save_twins(seed: u64, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join(format!("{seed}.twin.comp")), spelled(seed, Spelling::GlslTwin))?;
    fs::write(folder.join(format!("{seed}.comp.hlsl")), spelled(seed, Spelling::Hlsl))
}

struct Twins {
    seed: u64,
    glsl: Shader,
    reference: Program,
    hlsl: Result<Program, Failure>,
}

/// Checks a batch of programs. One that glslang turns into invalid SPIR-V is left out.
pub fn check_twins(seeds: Range<u64>) -> TwinTally {
    let (all, constants) = (translate(seeds), BTreeMap::new());
    let mut tally = TwinTally { compared: all.len(), findings: Vec::new() };
    let mut runs = Vec::new();
    for Twins { seed, glsl, reference, hlsl } in &all {
        let kernel =
            |program| Kernel { spirv: &glsl.spirv, program, buffers: buffers(reference, *seed), constants: &constants };
        match hlsl {
            Ok(program) if block(program, 1).is_some() => runs.push((*seed, kernel(reference), kernel(program))),
            Ok(_) => tally.findings.push((*seed, "the reflection has no output block".to_owned())),
            Err(failure) => tally.findings.push((*seed, failure.to_string())),
        }
    }
    let metal = Kernel::run_msl(&runs.iter().map(|(.., hlsl)| hlsl).collect::<Vec<_>>());
    let runs: Vec<_> = runs.iter().zip(metal).collect();
    let outcomes = parallel_map(&runs, |((_, glsl, hlsl), metal)| compare(glsl, hlsl, metal, None));
    for (((seed, ..), _), outcome) in runs.iter().zip(outcomes) {
        tally.findings.extend(outcome.err().map(|message| (*seed, message)));
    }
    tally
}

fn translate(seeds: Range<u64>) -> Vec<Twins> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (mut jobs, mut paths) = (Vec::new(), Vec::new());
    for seed in seeds.clone() {
        save_twins(seed, folder.path()).expect("a temporary folder can be written");
        let job = Job::new(folder.path().join(format!("{seed}.comp.hlsl")));
        jobs.push(Job { packing: Packing::Scalar, matrix_order: MatrixOrder::RowMajor, ..job });
        paths.push(folder.path().join(format!("{seed}.twin.comp")));
    }
    let compiled: Vec<_> = seeds.zip(Shader::compile_all(&paths, Flavor::PLAIN)).zip(driver::compile(&jobs)).collect();
    let twins = parallel_map(&compiled, |((seed, glsl), hlsl)| {
        let glsl = glsl.clone().unwrap_or_else(|error| panic!("seed {seed} is not valid GLSL: {error}"));
        spirv::validate(&glsl.spirv).ok()?;
        let reference = shader::translate(slice::from_ref(&glsl), &Options::default()).ok()?;
        let hlsl = shader::guard(|| compiler::translate(&[hlsl.module.clone()?], &Options::default()));
        Some(Twins { seed: *seed, glsl, reference, hlsl })
    });
    twins.into_iter().flatten().collect()
}
