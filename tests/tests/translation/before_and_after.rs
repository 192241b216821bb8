//! What one pass does to a module. Each file in `cases/passes` says so in comments:
//!
//! - `pass: NAME TARGET` picks the pass and the target for the lines that follow;
//! - `goes:`, `comes:` and `stays:` give text of the disassembly before and after it;
//! - `emits:` and `omits:` give text of the target's code.

use std::{fs, slice};

use shaderx::compiler::{self, Options, Target};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor};

use crate::cases;

#[derive(Default)]
struct Texts {
    before: String,
    after: String,
    code: String,
}

fn texts(shader: &Shader, pass_and_target: &str) -> Texts {
    let (pass, target) = match pass_and_target.split_once(' ') {
        Some((pass, "wgsl")) => (pass, Target::Wgsl),
        Some((pass, "msl")) => (pass, Target::Msl),
        _ => panic!("`{pass_and_target}` is not a pass and a target"),
    };
    let trace = compiler::trace(&shader.module().unwrap(), &Options::default(), target).unwrap();
    let position = trace.iter().position(|(name, _)| *name == pass).expect("the name of a pass");
    spirv::validate(&trace[position].1).unwrap();
    let program = shader::translate(slice::from_ref(shader), &Options::default()).unwrap();
    Texts {
        before: spirv::disassemble(&trace[position - 1].1),
        after: spirv::disassemble(&trace[position].1),
        code: shader::text(&program.code[0], target).unwrap().clone(),
    }
}

#[test]
fn passes_change_what_they_should() {
    let mut failures = Vec::new();
    for shader in Shader::compile_all(&cases::selected("passes"), Flavor::PLAIN) {
        let shader = shader.unwrap();
        let source = fs::read_to_string(&shader.path).unwrap();
        let (mut current, mut checks) = (Texts::default(), 0);
        for (number, line) in (1..).zip(source.lines()) {
            let Some((kind, text)) = line.trim_start_matches(['/', ';', ' ']).split_once(": ") else { continue };
            let [before, after, code] = [&current.before, &current.after, &current.code].map(|all| all.contains(text));
            let holds = match kind {
                "pass" => {
                    current = texts(&shader, text);
                    continue;
                }
                "goes" => before && !after,
                "comes" => !before && after,
                "stays" => before && after,
                "emits" => code,
                "omits" => !code,
                _ => continue,
            };
            checks += 1;
            if !holds {
                let shown = if kind.ends_with("mits") { &current.code } else { &current.after };
                failures.push(format!("{}:{number}: {line}\n{shown}", shader.path.display()));
            }
        }
        assert!(checks > 0, "{} checks nothing", shader.path.display());
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
