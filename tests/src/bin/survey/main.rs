//! Translates every shader under some folders, and counts what the judges accept.

mod cross;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io, slice};

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::{Program, Spirv};
use shaderx::compiler::{self, Options, Target, WgslDialect};
use shaderx_tests::gpu::{Platform, SEVERAL_SAMPLES};
use shaderx_tests::render::{self, Agreement, Setup};
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::tools::parallel_map;
use shaderx_tests::verdict::{self, Verdict};
use shaderx_tests::vulkan_target;

const USAGE: &str = "\
usage: survey [OPTION]... [PATH]... [--spirv PATH...]

Takes the vertex, fragment and compute shaders under each PATH: GLSL, `.hlsl`, `.wgsl` and SPIR-V
assembly, or after --spirv the `.spv` files. Exits 1 on invalid output, a panic or a difference.

  --browser    with --render, run the WGSL in Chromium and the SPIR-V on its SwiftShader
  --cross      also compare what the Metal code does with what SPIRV-Cross's does
  --keep DIR   write each shader's WGSL and Metal code under DIR, and with --cross SPIRV-Cross's
  --list       name every refused shader, and with --cross every one that has no reference
  --optimise   put the SPIR-V through `spirv-opt -O` first
  --passes     run spirv-val after each pass
  --render     also compare what the SPIR-V, the WGSL and Metal kernels compute
  --wgpu       write WGSL in the dialect of native wgpu
  --samples    with --render, draw with four samples for each pixel
  --vulkan     judge the target `spirv` alone, and take every stage from the paths that follow

VK_DRIVER_FILES chooses another software driver than lavapipe for wgpu and the SPIR-V.";

/// Every target has the first three.
const STAGES: &[&str] = &[
    ".vert", ".frag", ".comp", ".tesc", ".tese", ".geom", ".task", ".mesh", ".rgen", ".rahit", ".rchit", ".rmiss",
    ".rint", ".rcall",
];

#[derive(Default)]
struct Survey {
    paths: Vec<PathBuf>,
    browser: bool,
    cross: bool,
    keep: Option<PathBuf>,
    list: bool,
    optimise: bool,
    options: Options,
    passes: bool,
    render: bool,
    samples: bool,
}

fn main() -> ExitCode {
    match Survey::from_arguments().and_then(|survey| survey.run()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

impl Survey {
    fn from_arguments() -> io::Result<Self> {
        let usage = || io::Error::other(USAGE);
        let (mut survey, mut binaries) = (Self::default(), false);
        let mut arguments = env::args_os().skip(1);
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some("--browser") => survey.browser = true,
                Some("--cross") => survey.cross = true,
                Some("--keep") => survey.keep = Some(arguments.next().ok_or_else(usage)?.into()),
                Some("--list") => survey.list = true,
                Some("--wgpu") => survey.options.wgsl_dialect = WgslDialect::Wgpu,
                Some("--optimise") => survey.optimise = true,
                Some("--passes") => survey.passes = true,
                Some("--render") => survey.render = true,
                Some("--samples") => survey.samples = true,
                Some("--vulkan") => survey.options.targets = [Target::Spirv].into(),
                Some("--spirv") => binaries = true,
                Some(option) if option.starts_with('-') => return Err(usage()),
                _ => {
                    let stages = if survey.options.targets.contains(&Target::Spirv) { STAGES } else { &STAGES[..3] };
                    find_shaders(argument.as_ref(), stages, binaries, &mut survey.paths)?;
                }
            }
        }
        if survey.paths.is_empty() { Err(usage()) } else { Ok(survey) }
    }

    /// Returns the number of faults.
    fn run(&self) -> io::Result<usize> {
        let flavor = Flavor { optimised: self.optimise, ..Flavor::PLAIN };
        let (wgsl, others): (Vec<_>, Vec<_>) = self.paths.iter().cloned().partition(|path| is_wgsl(path));
        let mut shaders: Vec<_> = Shader::compile_all(&others, flavor).into_iter().flatten().collect();
        shaders.extend(wgsl.into_iter().map(|path| Shader { path, spirv: Vec::new() }));
        let programs = parallel_map(&shaders, |shader| self.translate(shader));
        if self.options.targets.contains(&Target::Spirv) {
            return Ok(self.run_vulkan(&shaders, &programs));
        }
        let codes: Vec<_> = programs.iter().map(|program| program.as_ref().map(|program| &program.code[0])).collect();
        if let Some(folder) = &self.keep {
            for (shader, code) in shaders.iter().zip(&codes) {
                code.map_or(Ok(()), |code| shader::save_code(code, &kept_path(folder, &shader.path)))?;
            }
        }
        let verdicts = verdict::judge(&codes);
        let results: Vec<_> = shaders.iter().zip(&verdicts).collect();
        let mut faults = [Target::Wgsl, Target::Msl].into_iter().map(|target| self.report(target, &results)).sum();
        if self.render {
            for target in [Target::Wgsl, Target::Msl] {
                faults += compare_runs(self, target, &results);
            }
        }
        if self.cross {
            let mut valid = Vec::new();
            for ((shader, verdict), program) in results.iter().zip(&programs) {
                if let (Ok(()), Ok(program)) = (&verdict[&Target::Msl], program) {
                    valid.push((*shader, program));
                }
            }
            faults += cross::compare(&valid, self.keep.as_deref(), self.list)?;
        }
        println!("{} more files did not compile to SPIR-V", self.paths.len() - shaders.len());
        Ok(faults)
    }

    /// Returns the number of faults.
    fn run_vulkan(&self, shaders: &[Shader], programs: &[Result<Program, Failure>]) -> usize {
        let verdicts = parallel_map(programs, |program| {
            let check =
                |program: &Program| vulkan_target::check(shader::spirv(&program.code[0])?).map_err(Failure::Fault);
            Verdict::from([(Target::Spirv, program.as_ref().map_err(Failure::clone).and_then(check))])
        });
        let results: Vec<_> = shaders.iter().zip(&verdicts).collect();
        let mut faults = self.report(Target::Spirv, &results);
        if self.render {
            faults += compare_runs(self, Target::Spirv, &results);
        }
        faults
    }

    fn translate(&self, shader: &Shader) -> Result<Program, Failure> {
        let module = if is_wgsl(&shader.path) {
            shader::guard(|| driver::compile(&[Job::new(&shader.path)]).remove(0).module)?
        } else {
            shader.module()?
        };
        let program = shader::guard(|| compiler::translate(slice::from_ref(&module), &self.options))?;
        if self.passes {
            spirv::validate_passes(&module, &self.options).map_err(Failure::Fault)?;
        }
        Ok(program)
    }

    /// Returns the number of faults.
    fn report(&self, target: Target, results: &[(&Shader, &Verdict)]) -> usize {
        let (mut valid, mut faults) = (0, 0);
        let mut causes = BTreeMap::<_, Vec<&Path>>::new();
        for (shader, verdict) in results {
            match &verdict[&target] {
                Ok(()) => valid += 1,
                Err(Failure::Refused(refusal)) => causes.entry(cause(&refusal.message)).or_default().push(&shader.path),
                Err(Failure::Fault(fault)) => {
                    faults += 1;
                    println!("{target} fault: {}\n{}", shader.path.display(), excerpt(fault));
                }
            }
        }
        let (total, refused) = (results.len(), results.len() - valid - faults);
        let percent = 100.0 * valid as f64 / total.max(1) as f64;
        println!("{target}: {valid} of {total} valid ({percent:.1}%), {refused} refused, {faults} faults");
        let mut causes: Vec<_> = causes.into_iter().collect();
        causes.sort_by_key(|(_, paths)| std::cmp::Reverse(paths.len()));
        for (cause, paths) in causes {
            println!("{:6}  {cause}", paths.len());
            let named = if self.list { paths.len() } else { 1 };
            paths.iter().take(named).for_each(|path| println!("          {}", path.display()));
        }
        faults
    }
}

/// Where `--keep` puts what belongs to a shader.
fn kept_path(folder: &Path, shader: &Path) -> PathBuf {
    folder.join(shader.iter().filter(|&part| part != "/" && part != "..").collect::<PathBuf>())
}

fn is_wgsl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wgsl")
}

/// Returns the number that differ.
fn compare_runs(survey: &Survey, target: Target, results: &[(&Shader, &Verdict)]) -> usize {
    let valid = results.iter().filter(|(shader, verdict)| !is_wgsl(&shader.path) && verdict[&target].is_ok());
    let programs = render::programs(valid.map(|&(shader, _)| shader.clone()));
    let options = shader::options(|it| it.targets = [target].into());
    let platform = if survey.browser { Platform::Browser } else { Platform::Native };
    let samples = if survey.samples { SEVERAL_SAMPLES } else { 1 };
    let outcomes = parallel_map(&programs, |shaders| match (shader::translate(shaders, &options), target) {
        (Ok(program), Target::Wgsl) => {
            Some(render::compare_with(Setup { samples, ..Setup::on(platform) }, shaders, &program))
        }
        (Ok(program), Target::Spirv) if !can_run(&program) => None,
        (Ok(program), Target::Spirv) => {
            Some(render::compare_spirv(Setup { samples, ..Setup::on(platform) }, shaders, &program))
        }
        (Ok(program), Target::Msl) => render::compare_metal(shaders, &program),
        (Ok(_), _) => panic!("the survey cannot run the target {target}"),
        // Files of one stem need not link: a stage between them may have another name.
        (Err(_), _) => None,
    });
    for (shaders, outcome) in programs.iter().zip(&outcomes) {
        if let Some(Err(error)) = outcome {
            println!("{target} run: {}\n{}", shaders[0].path.display(), excerpt(error));
        }
    }
    let count = |agreement| outcomes.iter().filter(|outcome| **outcome == Some(Ok(agreement))).count();
    let (runs, same, blank) = (outcomes.iter().flatten().count(), count(Agreement::Marked), count(Agreement::Blank));
    let failed = runs - same - blank;
    println!("{target} runs: {same} of {runs} programs agree, {blank} draw nothing, {failed} differ or fail");
    failed
}

/// Generated inputs have no addresses or unsized arrays, and lavapipe lacks the other features.
fn can_run(program: &Program) -> bool {
    let out_of_reach = [
        "bufferDeviceAddress",
        "runtimeDescriptorArray",
        "fragmentShaderBarycentric",
        "pipelineFragmentShadingRate",
        "rayQuery",
        "shaderResourceResidency",
    ];
    let needed = |module: &&Spirv| module.features.iter().any(|feature| out_of_reach.contains(feature));
    vulkan_target::modules(program).is_ok_and(|modules| !modules.iter().any(needed))
}

fn find_shaders(path: &Path, stages: &[&str], binaries: bool, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let named = |error: io::Error| io::Error::other(format!("{}: {error}", path.display()));
    if fs::metadata(path).map_err(named)?.is_dir() {
        let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        children.sort();
        return children.iter().try_for_each(|child| find_shaders(child, stages, binaries, found));
    }
    let name = path.to_string_lossy();
    let endings: &[_] = if binaries { &[".spv"] } else { &["", ".hlsl"] };
    let has_stage = |stem: &str| stages.iter().any(|stage| stem.ends_with(stage));
    if endings.iter().filter_map(|ending| name.strip_suffix(ending)).any(has_stage)
        || !binaries && (name.ends_with(".spvasm") || name.ends_with(".wgsl"))
    {
        found.push(path.to_owned());
    }
    Ok(())
}

/// A refusal without its numbers, so that those of one kind are counted together.
fn cause(message: &str) -> String {
    let word = |word: &str| {
        if word.trim_start_matches('%').starts_with(|c: char| c.is_ascii_digit()) {
            "N".into()
        } else {
            word.to_owned()
        }
    };
    message.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

fn excerpt(text: &str) -> String {
    text.lines().take(10).map(|line| format!("    {line}\n")).collect()
}
