//! The cases notice when a pass is switched off.

use std::collections::BTreeMap;

use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Options, Target};
use shaderx_tests::gpu::{Platform, SEVERAL_SAMPLES};
use shaderx_tests::render::{self, Setup};
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::tools::parallel_map;
use shaderx_tests::wgsl;

use crate::{cases, graphics};

/// The passes that only make the code shorter.
const TIDYING: [&str; 4] = ["dead-code", "inactive", "locals", "parameters"];

/// The programs that each pass changes.
fn programs_by_pass(programs: &[Vec<Shader>]) -> BTreeMap<&'static str, Vec<&[Shader]>> {
    let mut changed = BTreeMap::<_, Vec<_>>::new();
    for shaders in programs {
        let Ok(trace) = compiler::trace(&shaders[0].module().unwrap(), &Options::default(), Target::Wgsl) else {
            continue;
        };
        for ((_, before), (pass, after)) in trace.iter().zip(&trace[1..]) {
            changed.entry(*pass).or_default().extend((before != after).then_some(&shaders[..]));
        }
    }
    changed
}

/// With every pass, if `skipped` names none.
fn translate(skipped: &str, shaders: &[Shader]) -> Result<Program, Failure> {
    let modules = shaders.iter().map(Shader::module).collect::<Result<Vec<_>, _>>()?;
    let options = shader::options(|it| it.targets = [Target::Wgsl].into());
    shader::guard(|| compiler::translate_without(skipped, &modules, &options))
}

/// The length of the WGSL, and one for each resource in use.
fn size(skipped: &str, shaders: &[Shader]) -> Option<usize> {
    let program = translate(skipped, shaders).ok()?;
    let active = program.interface.resources.iter().filter(|resource| !resource.active_in.is_empty());
    Some(shader::wgsl(&program.code[0]).ok()?.source.len() + active.count())
}

fn judge(skipped: &str, shaders: &[Shader]) -> Result<(), String> {
    let program = translate(skipped, shaders)?;
    program.code.iter().try_for_each(|code| wgsl::check(shader::wgsl(code)?))?;
    render::compare(shaders, &program)?;
    render::compare_with(Setup { samples: SEVERAL_SAMPLES, ..Setup::on(Platform::Native) }, shaders, &program).map(drop)
}

fn is_missed(pass: &str, shaders: &[Shader]) -> bool {
    if TIDYING.contains(&pass) {
        return size(pass, shaders) > size("", shaders);
    }
    judge(pass, shaders).is_err() && judge("", shaders).is_ok()
}

#[test]
fn each_pass_is_needed_by_some_case() {
    let mut paths = graphics::drawable(cases::all("graphics"));
    let for_kernels = ["barrier_loop_bound_from_shared.comp", "barrier_memory_kinds.comp", "spv_empty_struct.spvasm"];
    paths.extend(for_kernels.map(|name| cases::folder("compute").join(name)));
    let flavors = [Flavor::PLAIN, Flavor { optimised: true, ..Flavor::PLAIN }];
    let programs = flavors.map(|flavor| graphics::programs(&paths, flavor)).concat();
    let mut passes = Vec::from_iter(programs_by_pass(&programs));
    // The last two change only WGSL input, whose own cases hold them to their results. So do the
    // cases of `discard`, where the raw SPIR-V defines too little to be the reference.
    passes.retain(|(pass, _)| !["support", "discard", "bounds", "defined-arithmetic"].contains(pass));
    // `limits.rs` switches these off.
    passes.retain(|(pass, _)| !["precise", "large-copies", "long-arrays", "long-parameter-lists"].contains(pass));
    // WGSL refuses what this one takes apart.
    passes.retain(|(pass, _)| *pass != "per-vertex");
    // Without this, its case in `cases/hlsl` does not link.
    passes.retain(|(pass, _)| *pass != "views");
    let needed = parallel_map(&passes, |(pass, programs)| programs.iter().any(|shaders| is_missed(pass, shaders)));
    let idle: Vec<_> = passes.iter().zip(needed).filter(|(_, needed)| !needed).map(|((pass, _), _)| pass).collect();
    assert!(passes.len() > TIDYING.len() && idle.is_empty(), "no case fails without {idle:?}");
}

/// It changes no module, so it is missed where a refusal is.
#[test]
fn wrong_code_gets_out_without_the_check_of_support() {
    let shaders = &graphics::programs(&[cases::folder("graphics").join("texel_buffer.vert")], Flavor::PLAIN)[0];
    assert!(size("", shaders).is_none() && size("support", shaders).is_some());
}
