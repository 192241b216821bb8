//! WGSL input computes on Metal what it computes on wgpu and in Chromium.
//!
//! A case in `cases/wgsl` reads the words 0, 1, 2 and so on at binding 0, and writes binding 1.
//! Each comment `// both: NAME=VALUE... -> WORD...` is a run with those overrides on both targets,
//! and `// metal:` one on Metal alone. A word is an integer, or a float with a point.
//! Tint and naga judge each case that has no comment `// not validated, since ...`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use shaderx::compiler::model::{Program, WgslFeature};
use shaderx::compiler::{self, Module, Options, Target};
use shaderx::layout::Scalar;
use shaderx_tests::gpu::Platform;
use shaderx_tests::kernel::{Kernel, Output};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::tools::parallel_map;
use shaderx_tests::wgsl;

use crate::{bytes_of, cases, words_of};

/// Also returns SPIR-V, from which the wgpu runner learns which buffers are written.
fn translate(text: &str, path: &Path, options: &Options) -> (Program, Vec<u32>) {
    let module = Module::from_wgsl(text, path).unwrap_or_else(|errors| panic!("{}\n{text}", errors[0]));
    let spirv = wgsl::lowered(&module);
    let program = compiler::translate(&[module], options).unwrap_or_else(|errors| panic!("{}", errors[0]));
    (program, spirv.unwrap_or_default())
}

struct Run {
    on_wgpu: bool,
    constants: BTreeMap<u32, u32>,
    expected: Vec<u32>,
}

fn runs(text: &str, program: &Program) -> Vec<Run> {
    let setting = |setting: &str| {
        let (name, value) = setting.split_once('=').unwrap();
        let it = program.interface.overrides.iter().find(|it| it.name == name).unwrap();
        (it.id, if it.scalar == Scalar::F32 { value.parse::<f32>().unwrap().to_bits() } else { word(value) })
    };
    let run = |line: &str| {
        let (targets, rest) = line.strip_prefix("// ")?.split_once(':')?;
        let (settings, words) = rest.split_once("->")?;
        let (constants, expected) = (settings.split_whitespace().map(setting), words.split_whitespace().map(word));
        Some(Run { on_wgpu: targets == "both", constants: constants.collect(), expected: expected.collect() })
    };
    text.lines().filter_map(run).collect()
}

fn word(text: &str) -> u32 {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None if text.contains('.') => text.parse::<f32>().unwrap().to_bits(),
        None => text.parse::<i64>().unwrap() as u32,
    }
}

fn compare(subject: String, output: Output, expected: &[u32]) -> Option<String> {
    let output = output.map(|bytes| words_of(&bytes));
    (output.as_deref() != Ok(expected)).then(|| match output {
        Ok(words) => format!("{subject}:\n  expected {expected:x?}\n  found    {words:x?}\n"),
        Err(error) => format!("{subject}: {error}\n"),
    })
}

#[test]
fn cases_keep_the_promises_of_wgsl() {
    let mut translations = Vec::new();
    for path in cases("wgsl") {
        let text = fs::read_to_string(&path).unwrap();
        for options in [shader::all_targets(), shader::options(|it| it.argument_buffers = [0].into())] {
            let (program, spirv) = translate(&text, &path, &options);
            spirv::validate(&spirv).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            let code = shader::wgsl(&program.code[0]).unwrap();
            if !text.contains("// not validated, since ") {
                wgsl::check(code).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            }
            let runs = runs(&text, &program);
            assert!(!runs.is_empty(), "{} expects nothing", path.display());
            translations.push((path.clone(), program, spirv, runs));
        }
    }
    let mut jobs = Vec::new();
    for (path, program, spirv, runs) in &translations {
        for run in runs {
            let buffers = [bytes_of(&Vec::from_iter(0..64)), vec![0; 4 * run.expected.len()]];
            jobs.push((path.display(), run, Kernel { spirv, program, buffers, constants: &run.constants }));
        }
    }
    let mut failures = String::new();
    let on_metal = Kernel::run_msl(&jobs.iter().map(|(.., kernel)| kernel).collect::<Vec<_>>());
    for ((path, run, kernel), output) in jobs.iter().zip(on_metal) {
        failures.extend(compare(format!("{path} on Metal"), output, &run.expected));
        if kernel.program.code[0].spirv.is_some() {
            failures.extend(compare(format!("{path} on Vulkan"), kernel.run_target_spirv(), &run.expected));
        }
        if run.on_wgpu && kernel.program.interface.argument_buffers.is_empty() {
            failures.extend(compare(format!("{path} on wgpu"), kernel.run_wgsl(), &run.expected));
            // Chromium has no 16-bit floats on SwiftShader.
            if !shader::wgsl(&kernel.program.code[0]).unwrap().features.contains(&WgslFeature::ShaderF16) {
                let output = kernel.run_wgsl_on(Platform::Browser);
                failures.extend(compare(format!("{path} on Chromium"), output, &run.expected));
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// The WGSL that shaderx writes for the compute cases uses most of the language.
#[test]
fn written_wgsl_reads_back() {
    let metal_only = shader::options(|it| it.targets = [Target::Msl].into());
    let shaders: Vec<_> = Shader::compile_all(&cases("compute"), Flavor::PLAIN).into_iter().flatten().collect();
    let translations = parallel_map(&shaders, |shader| {
        let case: serde_json::Value =
            serde_json::from_slice(&fs::read(shader.path.with_extension("json")).ok()?).ok()?;
        let words = |key: &str| serde_json::from_value::<Vec<u32>>(case[key].clone()).unwrap();
        let is_exact = case["advisory"] != true && case["float_tolerance"].is_null();
        let constants: BTreeMap<u32, u32> = serde_json::from_value(case["spec_constants"].clone()).unwrap_or_default();
        let first = shader::translate(std::slice::from_ref(shader), &Options::default()).ok().filter(|_| is_exact)?;
        let text = &shader::wgsl(&first.code[0]).ok()?.source;
        let second = translate(text, &shader.path, &metal_only).0;
        // An override that a workgroup size is computed from is fixed at build time.
        let is_settable = constants.keys().all(|&id| second.interface.overrides.iter().any(|it| it.id == id));
        is_settable.then(|| (&shader.path, second, constants, words("input"), words("expected")))
    });
    let translations: Vec<_> = translations.into_iter().flatten().collect();
    assert!(translations.len() > 80, "too few cases reach WGSL");
    let mut kernels = Vec::new();
    for (_, program, constants, input, expected) in &translations {
        kernels.push(Kernel {
            spirv: &[],
            program,
            buffers: [bytes_of(input), vec![0; 4 * expected.len()]],
            constants,
        });
    }
    let outputs = Kernel::run_msl(&kernels.iter().collect::<Vec<_>>());
    let results = translations.iter().zip(outputs);
    let failures: String = results
        .filter_map(|((path, .., expected), output)| compare(path.display().to_string(), output, expected))
        .collect();
    assert!(failures.is_empty(), "{failures}");
}
