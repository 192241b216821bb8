//! The SPIR-V of every case is valid for Vulkan, and does on a driver what the case's own SPIR-V does.

use std::collections::BTreeSet;
use std::path::PathBuf;

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::{self, Target};
use shaderx_tests::gpu::{Platform, SEVERAL_SAMPLES};
use shaderx_tests::render::{self, Setup};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::tools::parallel_map;
use shaderx_tests::vulkan_target;

use crate::cases::{self, Report};
use crate::{exceptions, graphics};

/// The compute cases are validated where they run.
#[test]
fn every_case_gives_valid_spirv() {
    let folders = ["graphics", "metal", "discard", "wgsl", "wgsl/drawn", "hlsl", "linking", "vulkan"];
    let mut paths: Vec<PathBuf> = folders.into_iter().flat_map(cases::selected).collect();
    paths.retain(|path| Job::new(path).language().is_some());
    let outcomes = driver::compile(&paths.iter().map(Job::new).collect::<Vec<_>>());
    let mut with_lines = vulkan_target::options();
    with_lines.debug_info = true;
    let verdicts = parallel_map(&outcomes, |outcome| {
        // Some cases need settings, and some are meant not to compile.
        let Ok(module) = &outcome.module else { return Ok(false) };
        let Ok(program) = compiler::translate(std::slice::from_ref(module), &with_lines) else { return Ok(false) };
        vulkan_target::check(shader::spirv(&program.code[0])?).map(|()| true)
    });
    let mut failures = Vec::new();
    for (path, verdict) in paths.iter().zip(&verdicts) {
        if let Err(error) = verdict {
            failures.push(format!("{}: {error}", path.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let translated = verdicts.iter().filter(|verdict| **verdict == Ok(true)).count();
    assert!(10 * translated >= 9 * paths.len(), "only {translated} of {} cases translate", paths.len());
}

/// A case whose own SPIR-V no driver runs is only validated.
fn draw(shaders: &[Shader], sample_counts: &[u32]) -> Result<(), String> {
    let program = shader::translate(shaders, &vulkan_target::options())?;
    vulkan_target::modules(&program)?.into_iter().try_for_each(vulkan_target::check)?;
    let case = &shaders[0].path;
    let can_run = |&driver: &Platform| exceptions::has_own_reference(driver, case) && exceptions::runs_on(driver, case);
    let Some(driver) = Platform::ALL.into_iter().find(can_run) else { return Ok(()) };
    for &samples in sample_counts {
        render::compare_spirv(Setup { samples, ..Setup::on(driver) }, shaders, &program)?;
    }
    Ok(())
}

#[test]
fn graphics_cases_draw_what_their_own_spirv_draws() {
    let paths = graphics::translatable(cases::selected("graphics"), Target::Wgsl);
    let mut report = Report::default();
    let mut seen = BTreeSet::new();
    for flavor in graphics::FLAVORS {
        let mut programs = graphics::programs(&paths, flavor);
        programs.retain(|shaders| seen.insert(shaders[0].spirv.clone()));
        let sample_counts: &[u32] = if flavor == Flavor::PLAIN { &[1, SEVERAL_SAMPLES] } else { &[1] };
        for (shaders, outcome) in programs.iter().zip(parallel_map(&programs, |shaders| draw(shaders, sample_counts))) {
            report.check_shader(&shaders[0], Some(flavor), None, "the target SPIR-V", outcome);
        }
    }
    report.finish();
}
