//! Each shader in `cases/compute` gives the words that its `.json` expects, on both targets.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use shaderx::compiler::Target;
use shaderx::compiler::model::Program;
use shaderx_tests::gpu::Platform;
use shaderx_tests::kernel::{Kernel, Output};
use shaderx_tests::msl;
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::tools::parallel_map;

use crate::cases::{self, Report, Variant};
use crate::exceptions;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// The words of binding 0.
    input: Vec<u32>,
    /// The words of binding 1 after one workgroup has run. It starts as zeros.
    expected: Vec<u32>,
    /// The relative error allowed, with the words read as floats.
    #[serde(skip_serializing_if = "Option::is_none")]
    float_tolerance: Option<f32>,
    /// The bits of the specialization constants to set, by id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    spec_constants: BTreeMap<u32, u32>,
    /// Vulkan does not promise these words, so only the translations are held to them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    advisory: bool,
    /// The words depend on NaNs that the shader never tests for, so they do not hold under fast math.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    relies_on_nan: bool,
    /// The targets that cannot express it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    refused: BTreeSet<Target>,
}

fn json_path(shader: &Path) -> PathBuf {
    shader.with_file_name(shader.file_prefix().unwrap()).with_extension("json")
}

impl Case {
    fn read(shader: &Path) -> Self {
        let path = json_path(shader);
        let parse = || Ok::<_, Box<dyn std::error::Error>>(serde_json::from_slice(&fs::read(&path)?)?);
        parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    fn kernel<'a>(&'a self, shader: &'a Shader, program: &'a Program) -> Kernel<'a> {
        Kernel {
            spirv: &shader.spirv,
            program,
            buffers: [bytemuck::cast_slice(&self.input).to_vec(), vec![0; self.expected.len() * 4]],
            constants: &self.spec_constants,
        }
    }

    fn check_outcome(&self, target: Target, outcome: &Result<(), Failure>) -> Result<(), String> {
        match (outcome, self.refused.contains(&target)) {
            (Ok(()), false) | (Err(Failure::Refused(_)), true) => Ok(()),
            (Ok(()), true) => Err("it translates, but should be refused".to_owned()),
            (Err(failure), _) => Err(failure.to_string()),
        }
    }

    fn check_words(&self, output: Output, is_raw_spirv: bool) -> Result<(), String> {
        let words = spirv::words(&output?);
        let is_close = |expected: f32, got: f32| {
            self.float_tolerance.is_some_and(|tolerance| (got - expected).abs() <= tolerance * expected.abs())
        };
        let wrong = self.expected.iter().zip(words).enumerate().filter_map(|(index, (&expected, got))| {
            let floats = (f32::from_bits(expected), f32::from_bits(got));
            (expected != got && !is_close(floats.0, floats.1)).then(|| {
                format!("word {index}: expected {expected:#x} ({:?}), got {got:#x} ({:?})", floats.0, floats.1)
            })
        });
        let wrong: Vec<_> = wrong.collect();
        if wrong.is_empty() || self.advisory && is_raw_spirv { Ok(()) } else { Err(wrong.join("\n")) }
    }
}

type Run<'a> = (&'a Variant, &'a Case, Kernel<'a>);

#[test]
fn compute_cases() {
    let paths = cases::selected("compute");
    let variants = cases::variants(&paths);
    if env::var_os("RECORD").is_some() {
        variants[..paths.len()].iter().for_each(record);
    }
    let cases: BTreeMap<_, _> = paths.iter().map(|path| (path, Case::read(path))).collect();
    let mut report = Report::default();
    let mut runs = Vec::new();
    for variant in &variants {
        let case = &cases[&variant.shader.path];
        for (&target, outcome) in &variant.verdict {
            report.check(variant, target, case.check_outcome(target, outcome));
        }
        runs.extend(variant.program.iter().map(|program| (variant, case, case.kernel(&variant.shader, program))));
    }

    let mut check = |subject: &str, is_raw_spirv, runs: &[&Run], outputs: Vec<Output>| {
        for ((variant, case, _), output) in runs.iter().zip(outputs) {
            report.check(variant, subject, case.check_words(output, is_raw_spirv));
        }
    };
    let mut raw: Vec<_> = runs.iter().filter(|(variant, ..)| variant.flavor == Some(Flavor::PLAIN)).collect();
    raw.retain(|(variant, ..)| exceptions::has_own_reference(Platform::Native, &variant.shader.path));
    check("the raw SPIR-V", true, &raw, parallel_map(&raw, |(.., kernel)| kernel.run_spirv()));
    let wgsl = distinct(&runs, Target::Wgsl);
    for platform in Platform::ALL {
        let mut runs = wgsl.clone();
        runs.retain(|(variant, ..)| exceptions::runs_on(platform, &variant.shader.path));
        let outputs = parallel_map(&runs, |(.., kernel)| kernel.run_wgsl_on(platform));
        check(&format!("running the WGSL on {platform}"), false, &runs, outputs);
    }
    let mut seen = BTreeSet::new();
    let mut on_vulkan: Vec<_> = runs.iter().collect();
    on_vulkan.retain(|(variant, case, kernel)| {
        let words = shader::spirv(&kernel.program.code[0]).ok().map(|spirv| &spirv.words);
        let is_run = !case.refused.contains(&Target::Spirv)
            && exceptions::has_own_reference(Platform::Native, &variant.shader.path);
        is_run && seen.insert((&variant.shader.path, words))
    });
    check(
        "running the target SPIR-V",
        true,
        &on_vulkan,
        parallel_map(&on_vulkan, |(.., kernel)| kernel.run_target_spirv()),
    );
    let msl = distinct(&runs, Target::Msl);
    let kernels: Vec<_> = msl.iter().map(|(.., kernel)| kernel).collect();
    check("running the Metal code", false, &msl, Kernel::run_msl(&kernels));
    let mut optimised = msl;
    optimised.retain(|(variant, case, _)| variant.flavor == Some(Flavor::PLAIN) && !case.relies_on_nan);
    let kernels: Vec<_> = optimised.iter().map(|(.., kernel)| kernel).collect();
    check("running the Metal code optimised", false, &optimised, Kernel::run_msl_optimised(&kernels));
    report.finish();
}

/// The words of Metal code that the cases reach when they run.
pub fn reached_metal_words() -> BTreeSet<String> {
    let shaders = Shader::compile_all(&cases::all("compute"), Flavor::PLAIN);
    let options = shader::options(|it| it.targets = [Target::Msl].into());
    let mut translated = parallel_map(&shaders, |shader| {
        let shader = shader.as_ref().unwrap();
        (shader, Case::read(&shader.path), shader::translate(std::slice::from_ref(shader), &options))
    });
    translated.retain(|(_, case, _)| !case.refused.contains(&Target::Msl));
    let kernels: Vec<_> =
        translated.iter().map(|(shader, case, program)| case.kernel(shader, program.as_ref().unwrap())).collect();
    msl::reached_words(&kernels.iter().map(|kernel| kernel.dispatch().unwrap()).collect::<Vec<_>>()).unwrap()
}

/// One run for each valid text of each case.
fn distinct<'a>(runs: &'a [Run<'a>], target: Target) -> Vec<&'a Run<'a>> {
    let mut seen = BTreeSet::new();
    let is_new = |(variant, _, kernel): &&'a Run| {
        let text = shader::text(&kernel.program.code[0], target).ok();
        variant.verdict[&target].is_ok() && seen.insert((&variant.shader.path, text))
    };
    runs.iter().filter(is_new).collect()
}

/// Replaces a case's expected words with as many from its raw SPIR-V.
fn record(variant: &Variant) {
    let mut case = Case::read(&variant.shader.path);
    let Ok(program) = &variant.program else { return };
    case.expected = spirv::words(&case.kernel(&variant.shader, program).run_spirv().unwrap());
    fs::write(json_path(&variant.shader.path), serde_json::to_string(&case).unwrap() + "\n").unwrap();
}
