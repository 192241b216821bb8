//! Each shader in `cases/graphics` has the outcome in `expected.tsv`, and its WGSL draws and stores
//! what its raw SPIR-V does.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use shaderx::compiler::model::Program;
use shaderx::compiler::{Diagnostic, Target};
use shaderx_tests::gpu::{Platform, SEVERAL_SAMPLES};
use shaderx_tests::render::{self, Agreement, Setup};
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::tools::parallel_map;

use crate::cases::{self, Report, Variant};
use crate::exceptions;

/// Follows the line that a case is refused at, and comes before a word that the refusal must have.
const REFUSAL_MARK: &str = "// refused: ";
/// Begins the comment of a case that has no pixel to draw.
const BLANK_MARK: &str = "// draws nothing";

/// The forms in which a case is run. Under 1.6, `discard` is another instruction.
pub const FLAVORS: [Flavor; 3] =
    [Flavor::PLAIN, Flavor { optimised: true, ..Flavor::PLAIN }, Flavor { minor: 6, ..Flavor::PLAIN }];

/// `translate`, `refuse` or `either`, by case and target. A case with no row must translate.
fn expected_outcomes() -> BTreeMap<(String, Target), String> {
    let table = fs::read_to_string(cases::folder("graphics").join("expected.tsv")).unwrap();
    let mut outcomes = BTreeMap::new();
    for row in table.lines().skip(1) {
        let [case, wgsl, msl, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("a bad row: {row}") };
        assert!(cases::folder("graphics").join(case).exists(), "{case} has a row but no file");
        outcomes.insert((case.to_owned(), Target::Wgsl), wgsl.to_owned());
        outcomes.insert((case.to_owned(), Target::Msl), msl.to_owned());
    }
    outcomes
}

#[test]
fn graphics_cases_have_their_outcomes() {
    let expected = expected_outcomes();
    let mut report = Report::default();
    for variant in cases::variants(&cases::selected("graphics")) {
        for (&target, outcome) in &variant.verdict {
            let case = cases::name(&variant.shader.path).to_owned();
            let checked = match (outcome, expected.get(&(case, target)).map_or("translate", String::as_str)) {
                (Ok(()), "translate" | "either") => Ok(()),
                (Ok(()), _) => Err("it translates, but should be refused".to_owned()),
                (Err(Failure::Refused(refusal)), "refuse" | "either") => {
                    check_refusal(&variant, target, refusal).map_err(|lack| format!("the refusal {lack}: {refusal}"))
                }
                (Err(failure), _) => Err(failure.to_string()),
            };
            report.check(&variant, target, checked);
        }
    }
    report.finish();
}

/// A refusal names the feature, the target, the line and the way out.
fn check_refusal(variant: &Variant, target: Target, refusal: &Diagnostic) -> Result<(), String> {
    let source = fs::read_to_string(&variant.shader.path).unwrap();
    let marked = (1..).zip(source.lines()).find_map(|(line, text)| Some((line, text.split_once(REFUSAL_MARK)?.1)));
    let (line, feature) = marked.ok_or(format!("has no `{REFUSAL_MARK}` in the case"))?;
    let location =
        refusal.location.as_ref().filter(|location| location.path.ends_with(cases::name(&variant.shader.path)));
    let has_lines = variant.flavor.is_none_or(|flavor| flavor.debug && !flavor.optimised);
    let demands = [
        (refusal.message.to_lowercase().contains(feature), format!("does not say `{feature}`")),
        (refusal.message.contains(&target.to_string()), format!("does not name {target}")),
        (location.is_some_and(|at| !has_lines || at.line == Some(line)), format!("is not at line {line}")),
        (refusal.help.is_some(), "gives no way out".to_owned()),
    ];
    demands.into_iter().find(|(met, _)| !met).map_or(Ok(()), |(_, lack)| Err(lack))
}

pub fn programs(paths: &[PathBuf], flavor: Flavor) -> Vec<Vec<Shader>> {
    render::programs(Shader::compile_all(paths, flavor).into_iter().map(Result::unwrap))
}

/// The cases that a target must take.
pub fn translatable(mut paths: Vec<PathBuf>, target: Target) -> Vec<PathBuf> {
    let expected = expected_outcomes();
    paths.retain(|path| expected.get(&(cases::name(path).to_owned(), target)).is_none_or(|o| o == "translate"));
    paths
}

/// The cases that wgpu can compare with their own SPIR-V.
pub fn drawable(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut paths = translatable(paths, Target::Wgsl);
    paths.retain(|path| {
        exceptions::runs_on(Platform::Native, path) && exceptions::has_own_reference(Platform::Native, path)
    });
    paths
}

pub fn draws_nothing(case: &Path) -> bool {
    fs::read_to_string(case).unwrap().contains(BLANK_MARK)
}

fn draw(platform: Platform, shaders: &[Shader], program: &Program) -> Result<(), String> {
    let (driver, reference) = exceptions::reference(platform, shaders);
    let setup = Setup { reference: driver, ..Setup::on(platform) };
    let agreement = render::compare_with(setup, &reference, program)?;
    if agreement == Agreement::Blank && !draws_nothing(&shaders[0].path) {
        return Err("it draws nothing".to_owned());
    }
    let multisampled = render::compare_with(Setup { samples: SEVERAL_SAMPLES, ..setup }, &reference, program);
    multisampled.map(drop).map_err(|error| format!("with several samples: {error}"))
}

fn draw_all(platform: Platform) {
    let paths = translatable(cases::selected("graphics"), Target::Wgsl);
    let options = shader::options(|it| it.targets = [Target::Wgsl].into());
    let mut report = Report::default();
    let mut seen = BTreeSet::new();
    for flavor in FLAVORS {
        let mut programs = programs(&paths, flavor);
        programs.retain(|shaders| shaders.iter().all(|shader| exceptions::runs_on(platform, &shader.path)));
        let mut translated: Vec<_> =
            programs.iter().map(|shaders| (shaders, shader::translate(shaders, &options))).collect();
        translated.retain(|(shaders, program)| {
            let codes = program.iter().flat_map(|program| &program.code);
            let texts: Vec<_> = codes.map(|code| shader::text(code, Target::Wgsl).ok().cloned()).collect();
            seen.insert((shaders[0].path.clone(), texts))
        });
        let outcomes = parallel_map(&translated, |(shaders, program)| {
            draw(platform, shaders, program.as_ref().map_err(Failure::to_string)?)
        });
        for ((shaders, program), outcome) in translated.iter().zip(outcomes) {
            let subject = format!("drawing on {platform}");
            report.check_shader(&shaders[0], Some(flavor), program.as_ref().ok(), subject, outcome);
        }
    }
    report.finish();
}

#[test]
fn graphics_cases_draw_what_their_spirv_draws_on_wgpu() {
    draw_all(Platform::Native);
}

#[test]
fn graphics_cases_draw_what_their_spirv_draws_in_chromium() {
    draw_all(Platform::Browser);
}
