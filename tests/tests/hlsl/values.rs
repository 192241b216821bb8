//! Each shader in `cases/hlsl` is run on both targets. Its comments hold the values, which come from
//! the language's definition and from no compiler:
//!
//! - `in: -7 2.5` are the words of binding 0, and `want: -1 0.25 0xff` those of binding 1. Each may come
//!   on many lines. A number with a point is a float, which may be off by 1 in 10,000.
//! - `set: packing = scalar` is a setting, and `only: msl` names the one target that takes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Module, Options, Target};
use shaderx_tests::kernel::{Kernel, Output};
use shaderx_tests::shader::{self, Failure};
use shaderx_tests::tools::parallel_map;
use shaderx_tests::{spirv, verdict};

#[derive(Clone, Copy, Debug)]
enum Word {
    Bits(u32),
    Float(f32),
}

impl Word {
    fn parse(text: &str) -> Self {
        if let Some(digits) = text.strip_prefix("0x") {
            Self::Bits(u32::from_str_radix(digits, 16).expect(text))
        } else if text.contains('.') {
            Self::Float(text.parse().expect(text))
        } else {
            Self::Bits(text.parse::<i64>().expect(text) as u32)
        }
    }

    fn bits(self) -> u32 {
        match self {
            Self::Bits(bits) => bits,
            Self::Float(float) => float.to_bits(),
        }
    }

    fn check(self, bits: u32) -> Result<(), String> {
        let float = f32::from_bits(bits);
        match self {
            Self::Bits(wanted) if wanted != bits => Err(format!("{} in place of {}", bits as i32, wanted as i32)),
            Self::Float(wanted) if float.is_nan() || (float - wanted).abs() > 1e-4 * wanted.abs().max(1.0) => {
                Err(format!("{float} in place of {wanted}"))
            }
            _ => Ok(()),
        }
    }
}

struct Case {
    job: Job,
    input: Vec<u32>,
    /// Each with its line.
    wanted: Vec<(Word, usize)>,
    only: Option<Target>,
}

impl Case {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let mut case = Self { job: Job::new(path), input: Vec::new(), wanted: Vec::new(), only: None };
        for (line, number) in text.lines().zip(1..) {
            let Some((key, value)) = line.split_once("// ").and_then(|(_, comment)| comment.split_once(": ")) else {
                continue;
            };
            let words = value.split_whitespace();
            match (key, value.split_once(" = ")) {
                ("in", _) => case.input.extend(words.map(|word| Word::parse(word).bits())),
                ("want", _) => case.wanted.extend(words.map(|word| (Word::parse(word), number))),
                ("only", _) => case.only = serde_json::from_value(value.into()).unwrap(),
                ("set", Some(("packing", name))) => case.job.packing = serde_json::from_value(name.into()).unwrap(),
                ("set", Some((_, name))) => case.job.matrix_order = serde_json::from_value(name.into()).unwrap(),
                _ => {}
            }
        }
        assert!(!case.wanted.is_empty(), "{} wants nothing", case.job.path.display());
        case
    }

    fn name(&self) -> String {
        self.job.path.file_name().unwrap().display().to_string()
    }

    fn check(&self, target: Target, output: Output, failures: &mut Vec<String>) {
        let words = output.map(|bytes| spirv::words(&bytes));
        let Ok(words) = words.map_err(|error| failures.push(format!("{}: {target}: {error}", self.name()))) else {
            return;
        };
        for (&(wanted, line), bits) in self.wanted.iter().zip(words) {
            failures.extend(wanted.check(bits).err().map(|wrong| format!("{}:{line}: {target}: {wrong}", self.name())));
        }
    }
}

fn translate(module: &Module) -> Result<Program, Failure> {
    spirv::validate_passes(module, &Options::default()).map_err(Failure::Fault)?;
    shader::guard(|| compiler::translate(std::slice::from_ref(module), &shader::all_targets()))
}

#[test]
fn each_case_computes_what_the_language_defines() {
    let (folder, filter) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/hlsl"), env::var("CASE").unwrap_or_default());
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| Job::new(path).language().is_some() && path.to_string_lossy().contains(&filter));
    paths.sort();
    let cases: Vec<Case> = paths.into_iter().map(Case::read).collect();
    let outcomes = driver::compile(&cases.iter().map(|case| case.job.clone()).collect::<Vec<_>>());
    let programs = parallel_map(&outcomes, |outcome| match &outcome.module {
        Ok(module) => translate(module),
        Err(errors) => Err(Failure::Fault(errors.iter().map(|error| format!("\n{error}")).collect())),
    });
    // The runner learns from SPIR-V which buffers to read back.
    let traced = |module: &Module| compiler::trace(module, &Options::default(), Target::Wgsl).ok()?.pop();
    let spirv = parallel_map(&outcomes, |outcome| outcome.module.as_ref().ok().and_then(traced).unwrap_or_default().1);
    let codes: Vec<_> = programs.iter().map(|program| program.as_ref().map(|program| &program.code[0])).collect();

    let (mut failures, mut runs, constants) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for (((case, program), spirv), verdict) in cases.iter().zip(&programs).zip(&spirv).zip(verdict::judge(&codes)) {
        for (target, outcome) in verdict {
            let is_for_it = case.only.is_none_or(|only| only == target);
            match (outcome, program) {
                (Ok(()), Ok(program)) if is_for_it => {
                    let buffers = [bytemuck::cast_slice(&case.input).to_vec(), vec![0; 4 * case.wanted.len()]];
                    runs.entry(target)
                        .or_default()
                        .push((case, Kernel { spirv, program, buffers, constants: &constants }));
                }
                (Err(Failure::Refused(_)), _) if !is_for_it => {}
                (Ok(()), _) => failures.push(format!("{}: {target} takes it after all", case.name())),
                (Err(failure), _) => failures.push(format!("{}: {target}: {failure}", case.name())),
            }
        }
    }
    for (target, runs) in runs {
        let kernels: Vec<&Kernel> = runs.iter().map(|(_, kernel)| kernel).collect();
        let outputs = if target == Target::Msl {
            Kernel::run_msl(&kernels)
        } else {
            parallel_map(&kernels, |kernel| kernel.run_wgsl())
        };
        for ((case, _), output) in runs.iter().zip(outputs) {
            case.check(target, output, &mut failures);
        }
        // What Metal takes, Vulkan does.
        if target == Target::Msl {
            for ((case, _), output) in runs.iter().zip(parallel_map(&kernels, |kernel| kernel.run_target_spirv())) {
                case.check(Target::Spirv, output, &mut failures);
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
