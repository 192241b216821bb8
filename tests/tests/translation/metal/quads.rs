//! The Metal code of each shader in `cases/discard` runs in quads, and does what the case's comments say.
//!
//! `tests/linking/discard.rs` describes the comments. Here a discarded fragment's stores land, as they may on
//! Apple's GPUs.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Target};
use shaderx_tests::msl::{self, Dispatch, Number, Outcome};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv;

use crate::{cases, graphics};

/// Begins the comment of a case whose discarded fragments would never leave a loop, and so are stopped.
const GIVES_UP: &str = "// loses its discarded lanes";

/// Of the fragments of a run.
const COLUMNS: usize = 8;

pub fn dispatch(program: &Program) -> Dispatch<'_> {
    let ramp: Vec<f32> = (10..).take(COLUMNS).map(|value: u8| value.into()).collect();
    let buffers = [((0, 0), bytemuck::cast_slice(&ramp).to_vec()), ((0, 1), vec![0; 4 * COLUMNS])];
    Dispatch::of_program(program, 0, &buffers, &BTreeMap::new()).unwrap()
}

/// `text` is the case's source.
pub fn check(text: &str, outcome: &Outcome) -> Result<(), String> {
    if let Some(fragment) = outcome.missing_lanes.first().filter(|_| !text.contains(GIVES_UP)) {
        return Err(format!("fragment {fragment} takes a derivative while a lane of its quad is missing"));
    }
    // A quad's even lanes are in an even column.
    if !outcome.discarded.iter().copied().eq((0..64).step_by(2)) {
        return Err(format!("it discards the fragments {:?}", outcome.discarded));
    }
    let (_, rest) = text.split_once("draws: ").expect("a case says what it draws");
    let color = Number::Float(rest.lines().next().unwrap().parse().unwrap());
    if outcome.outputs.is_empty() || outcome.outputs.values().any(|&channel| channel != color) {
        return Err(format!("expected {color}, got {:?}", outcome.outputs.iter().find(|(_, it)| **it != color)));
    }
    let marks = spirv::words(&outcome.buffers[1]);
    let expected = [0, u32::from(text.contains("// stores\n"))].repeat(COLUMNS / 2);
    if marks == expected { Ok(()) } else { Err(format!("it leaves the marks {marks:?}")) }
}

#[test]
fn discards_leave_quads_whole() {
    let paths = cases::selected("discard");
    let mut modules = Vec::new();
    for flavor in graphics::FLAVORS {
        // The outside tools take only GLSL and assembly as the cases mean them.
        let outside: Vec<_> = paths.iter().filter(|path| is(path, "frag") || is(path, "spvasm")).cloned().collect();
        for shader in Shader::compile_all(&outside, flavor).into_iter().map(Result::unwrap) {
            modules.push((shader.module().unwrap(), shader.path));
        }
    }
    let sources: Vec<_> = paths.iter().filter(|path| !is(path, "spvasm")).collect();
    let outcomes = driver::compile(&sources.iter().map(Job::new).collect::<Vec<_>>());
    modules.extend(outcomes.into_iter().zip(sources).map(|(outcome, path)| (outcome.module.unwrap(), path.clone())));

    let options = shader::options(|it| it.targets = [Target::Msl].into());
    let mut programs = BTreeMap::new();
    for (module, path) in modules {
        let program = compiler::translate(&[module], &options).unwrap();
        programs.insert((path, shader::msl(&program.code[0]).unwrap().source.clone()), program);
    }
    let outcomes = msl::observe_all(&programs.values().map(dispatch).collect::<Vec<_>>());
    for ((path, code), outcome) in programs.keys().zip(outcomes) {
        let checked = outcome.and_then(|outcome| check(&fs::read_to_string(path).unwrap(), &outcome));
        checked.unwrap_or_else(|error| panic!("{}: {error}\n{code}", path.display()));
    }
}

fn is(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}
