//! Runs random programs as raw SPIR-V, WGSL and Metal code, optimised and not.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::{fmt, fs, io, slice};

use fastrand::Rng;
use shaderx::compiler::Options;
use shaderx::compiler::model::{Code, Program, ResourceKind, Type};
use shaderx::layout::Scalar;

use super::expression;
use crate::kernel::{Kernel, Output};
use crate::shader::{self, Failure, Shader};
use crate::spirv::{self, Flavor};
use crate::tools::parallel_map;
use crate::{gpu, wgsl};

/// A program on which the runs do not agree.
#[derive(Debug)]
pub struct Finding {
    /// The program's seed.
    pub seed: u64,
    /// The form of its SPIR-V.
    pub flavor: Flavor,
    /// What is wrong.
    pub message: String,
    shader: Shader,
    code: Option<Code>,
}

impl Finding {
    /// Writes the program and all that was made of it into `folder`.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        self.shader.save(self.code.as_ref(), &folder.join(format!("{}.{}", self.seed, self.flavor)))?;
        fs::write(folder.join(format!("{}.comp", self.seed)), super::program(self.seed))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let excerpt: Vec<_> = self.message.lines().take(8).collect();
        write!(f, "seed {} ({}): {}", self.seed, self.flavor, excerpt.join("\n    "))
    }
}

/// One program in one form.
struct Trial {
    seed: u64,
    flavor: Flavor,
    shader: Shader,
    program: Result<Program, Failure>,
}

/// What came of some seeds.
#[derive(Debug, Default)]
pub struct Tally {
    /// The programs that were compared, optimised and not.
    pub compared: usize,
    /// Those on which the runs do not agree.
    pub findings: Vec<Finding>,
}

/// Checks a batch of programs. Each compiler starts only once or twice, so a batch of 50 is cheap.
/// A program that glslang or `spirv-opt` turns into invalid SPIR-V is left out.
pub fn check(seeds: Range<u64>) -> Tally {
    // Versions take turns in runs of 50, so that a seed always has the same one.
    let minor = |seed: &u64| (seed / 50 % 7) as u8;
    let mut tally = Tally::default();
    for seeds in Vec::from_iter(seeds).chunk_by(|a, b| minor(a) == minor(b)) {
        let trials = translate(seeds, Flavor { minor: minor(&seeds[0]), ..Flavor::PLAIN });
        tally.compared += trials.len() / 2;
        tally.findings.extend(run(&trials));
    }
    tally
}

fn run(trials: &[Trial]) -> Vec<Finding> {
    let kernels: Vec<_> = trials.iter().map(Trial::kernel).collect();
    let mut metal = Kernel::run_msl(&kernels.iter().flatten().collect::<Vec<_>>()).into_iter();
    let with_metal = |kernel: Result<_, _>| Ok((kernel?, metal.next().expect("one output for each kernel")));
    let runs: Vec<Result<_, String>> = kernels.into_iter().map(with_metal).collect();

    let messages = parallel_map(&runs.chunks(2).collect::<Vec<_>>(), |forms| {
        let reference = forms[0].as_ref().ok().and_then(|(kernel, _)| kernel.run_spirv().ok());
        let judge = |run: &Result<(Kernel, Output), String>| {
            let (kernel, metal) = run.as_ref().map_err(String::clone)?;
            compare(kernel, kernel, metal, reference.as_deref())
        };
        forms.iter().map(judge).collect::<Vec<_>>()
    });
    let failed =
        trials.iter().zip(messages.into_iter().flatten()).filter_map(|(trial, outcome)| Some((trial, outcome.err()?)));
    failed.map(|(trial, message)| trial.finding(message)).collect()
}

/// Each program twice: as compiled, then optimised and stripped.
fn translate(seeds: &[u64], flavor: Flavor) -> Vec<Trial> {
    let texts: Vec<_> = seeds.iter().map(|&seed| (format!("{seed}.comp"), super::program(seed))).collect();
    let shaders: Vec<_> = seeds.iter().zip(Shader::compile_texts(&texts, flavor)).collect();
    let both = parallel_map(&shaders, |&(&seed, ref compiled)| {
        let compiled = compiled.as_ref().unwrap_or_else(|error| panic!("seed {seed} is not valid GLSL: {error}"));
        let trial = |flavor: Flavor| {
            let spirv = flavor.finish(compiled.spirv.clone()).ok()?;
            spirv::validate(&spirv).ok()?;
            let shader = Shader { path: compiled.path.clone(), spirv };
            let program = shader::translate(slice::from_ref(&shader), &Options::default());
            Some(Trial { seed, flavor, shader, program })
        };
        Some([trial(flavor)?, trial(Flavor { optimised: true, debug: false, ..flavor })?])
    });
    both.into_iter().flatten().flatten().collect()
}

impl Trial {
    fn kernel(&self) -> Result<Kernel<'_>, String> {
        static NO_CONSTANTS: BTreeMap<u32, u32> = BTreeMap::new();
        let program = self.program.as_ref().map_err(Failure::to_string)?;
        Ok(Kernel {
            spirv: &self.shader.spirv,
            program,
            buffers: buffers(program, self.seed),
            constants: &NO_CONSTANTS,
        })
    }

    fn finding(&self, message: String) -> Finding {
        let code = self.program.as_ref().ok().map(|program| program.code[0].clone());
        Finding { seed: self.seed, flavor: self.flavor, message, shader: self.shader.clone(), code }
    }
}

/// What the two buffers hold at the start.
pub(super) fn buffers(program: &Program, seed: u64) -> [Vec<u8>; 2] {
    let mut rng = Rng::with_seed(seed);
    [0, 1].map(|binding| {
        block(program, binding).map_or(Vec::new(), |(ty, size)| {
            gpu::fill(ty, size, |leaf| match leaf.scalar {
                Scalar::F32 => expression::float(&mut rng).to_bits().into(),
                _ => expression::integer(&mut rng).into(),
            })
        })
    })
}

/// The type and size of the block at a binding.
pub(super) fn block(program: &Program, binding: u32) -> Option<(&Type, usize)> {
    program.interface.resources.iter().find_map(|resource| match &resource.kind {
        ResourceKind::Buffer { ty, min_size, .. } if resource.binding == binding => Some((ty, *min_size as usize)),
        _ => None,
    })
}

/// Holds the translations of `kernel` to the SPIR-V of `raw`.
///
/// `reference` is what the unoptimised SPIR-V gives. It saves a run of the optimised one, which is
/// only needed to tell a fault in `spirv-opt` from one in shaderx.
pub(super) fn compare(raw: &Kernel, kernel: &Kernel, metal: &Output, reference: Option<&[u8]>) -> Result<(), String> {
    wgsl::check(shader::wgsl(&kernel.program.code[0])?)?;
    let (wgsl, metal) = (kernel.run_wgsl()?, metal.as_ref().map_err(|error| format!("Metal: {error}"))?);
    let (ty, size) = block(raw.program, 1).ok_or("the reflection has no output block")?;
    let leaves = gpu::leaves(ty, size);
    let difference = |reference: &[u8]| {
        leaves.iter().find_map(|leaf| {
            let [raw, wgsl, metal] = [reference, &wgsl, metal].map(|bytes| spirv::words(leaf.bytes(bytes))[0]);
            let offset = leaf.offset;
            (raw != wgsl || raw != metal)
                .then(|| format!("byte {offset} of {size}: SPIR-V {raw:#x}, WGSL {wgsl:#x}, Metal {metal:#x}"))
        })
    };
    if reference.is_some_and(|reference| reference.len() == size && difference(reference).is_none()) {
        return Ok(());
    }
    difference(&raw.run_spirv()?).map_or(Ok(()), Err)
}
