//! The cases notice when a pass is switched off.

use std::collections::BTreeMap;

use shaderx::compiler::{self, Options, Target};
use shaderx_tests::render;
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::tools::parallel_map;
use shaderx_tests::wgsl;

use crate::{cases, graphics};

/// The programs that each pass changes.
fn programs_by_pass<'a>(programs: &'a [Vec<Shader>], options: &Options) -> BTreeMap<&'static str, Vec<&'a [Shader]>> {
    let mut changed = BTreeMap::<_, Vec<_>>::new();
    for shaders in programs {
        let Ok(trace) = compiler::trace(&shaders[0].module().unwrap(), options, Target::Wgsl) else { continue };
        for ((_, before), (pass, after)) in trace.iter().zip(&trace[1..]) {
            changed.entry(*pass).or_default().extend((before != after).then_some(&shaders[..]));
        }
    }
    changed
}

fn judge_without(pass: &str, shaders: &[Shader], options: &Options) -> Result<(), String> {
    let modules = shaders.iter().map(Shader::module).collect::<Result<Vec<_>, _>>()?;
    let program = shader::guard(|| compiler::translate_without(pass, &modules, options))?;
    program.code.iter().try_for_each(|code| wgsl::check(shader::wgsl(code)?))?;
    render::compare(shaders, &program).map(drop)
}

#[test]
fn each_pass_is_needed_by_some_case() {
    let options = Options { targets: [Target::Wgsl].into(), ..Options::default() };
    let programs = graphics::programs(&graphics::drawable(cases::all("graphics")), Flavor::PLAIN);
    let passes = Vec::from_iter(programs_by_pass(&programs, &options));
    let notices = parallel_map(&passes, |(pass, programs)| {
        programs.iter().find_map(|shaders| Some((&shaders[0].path, judge_without(pass, shaders, &options).err()?)))
    });
    let mut unnoticed = Vec::new();
    for ((pass, _), notice) in passes.iter().zip(notices) {
        match notice {
            Some((path, error)) => println!("without {pass}, {}: {}", cases::name(path), error.lines().next().unwrap()),
            None => unnoticed.push(*pass),
        }
    }
    assert!(!passes.is_empty() && unnoticed.is_empty(), "no case fails without {unnoticed:?}");
}
