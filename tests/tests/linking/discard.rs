//! Each fragment shader in `cases/discard` discards the even columns. It may read `ramp`, which holds
//! 10, 11, 12 and so on, at binding 0. Its comments say what becomes of the odd columns:
//!
//! - `draws: N`: each channel of their colour is N;
//! - `stores`: their elements of `marks`, at binding 1, become 1.
//!
//! The WGSL runs on wgpu and in Chromium, whose driver would never leave an endless loop.
//!
//! The Metal judge runs no fragment function, so what Metal's passes leave runs
//! on Vulkan, twice. Lavapipe gives a demoted invocation zero for what it loads, so the odd columns
//! are judged in a run where `discard_fragment` does nothing, which also shows any store that a device
//! could let through. The even columns are judged in a run where it demotes.

use std::fs;
use std::path::{Path, PathBuf};

use rspirv::spirv::Op;
use shaderx::compiler::{Module, Options, Target};
use shaderx_tests::gpu::{Readback, Workload, browser, vulkan, webgpu};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::tools::parallel_map;

use crate::support::{Built, build, pixels, read};

pub const WIDTH: usize = 32;
const EVEN: usize = 0;
const ODD: usize = 1;

pub const COVER: &str = "#version 450
    void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 4 : -1, gl_VertexIndex == 2 ? 4 : -1, 0, 1); }";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Discard {
    /// It makes a helper invocation, as Metal defines it.
    Demotes,
    /// It only drops the colour, as on a device that lets stores through. Here it does nothing at all.
    Leaks,
}

/// The module as its printed code behaves: a kill is a discard and then a return.
pub fn as_printed(words: &[u32], discard: Discard) -> Vec<u32> {
    let instruction = |op: Op, operands: &[u32]| [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat();
    let demote = if discard == Discard::Demotes { instruction(Op::DemoteToHelperInvocation, &[]) } else { Vec::new() };
    let (mut void, mut result, mut bound) = (0, 0, words[3]);
    let mut printed = spirv::replace_instructions(words, |op, words| {
        match op {
            Op::TypeVoid => void = words[1],
            Op::Function => result = words[1],
            Op::DemoteToHelperInvocation => return Some(demote.clone()),
            Op::Kill if result == void => return Some([demote.clone(), instruction(Op::Return, &[])].concat()),
            Op::Kill => {
                bound += 1;
                let any = instruction(Op::Undef, &[result, bound - 1]);
                return Some([demote.clone(), any, instruction(Op::ReturnValue, &[bound - 1])].concat());
            }
            _ => {}
        }
        None
    });
    printed[3] = bound;
    printed
}

/// Fills `ramp`, and clears `marks`.
pub fn with_ramp(mut workload: Workload<'_>) -> Workload<'_> {
    let ramp: Vec<f32> = (10..).take(WIDTH).map(|value: u8| value.into()).collect();
    workload.set_buffer(0, bytemuck::cast_slice(&ramp));
    workload.set_buffer(1, &[0; 4 * WIDTH]);
    workload
}

/// Clipping cuts the triangle along a diagonal, and the quads there have helper invocations from the start.
pub fn is_on_diagonal(pixel: usize) -> bool {
    let (column, row) = (pixel % WIDTH / 2, pixel / WIDTH / 2);
    column == row || column + row == WIDTH / 2 - 1
}

struct Case {
    built: Built,
    color: f32,
    stores: bool,
}

impl Case {
    fn new(text: &str, modules: Vec<Module>) -> Self {
        let (_, rest) = text.split_once("draws: ").expect("a case says what it draws");
        let color = rest.lines().next().unwrap().parse().unwrap();
        Self {
            built: Built::validated(modules, Options::default()).unwrap(),
            color,
            stores: text.contains("// stores\n"),
        }
    }

    fn check(&self) -> Result<(), String> {
        let lowered = self.built.lowered(Target::Msl);
        for discard in [Discard::Demotes, Discard::Leaks] {
            let spirv: Vec<_> = lowered.iter().map(|words| as_printed(words, discard)).collect();
            let workload = with_ramp(self.built.workload(0, &spirv));
            let columns = if discard == Discard::Demotes { [EVEN] } else { [ODD] };
            let checked = self.check_run(&workload, &vulkan::run(&workload)?, &columns);
            checked.map_err(|error| format!("Metal, where a discard {discard:?}: {error}"))?;
        }
        let workload = with_ramp(self.built.workload(0, &lowered));
        let readback = webgpu::run(&workload, &self.built.program)?;
        self.check_run(&workload, &readback, &[EVEN, ODD]).map_err(|error| format!("wgpu: {error}"))?;
        let readback = browser::run(&workload, &self.built.program)?;
        self.check_run(&workload, &readback, &[EVEN, ODD]).map_err(|error| format!("Chromium: {error}"))
    }

    fn check_run(&self, workload: &Workload, readback: &Readback, columns: &[usize]) -> Result<(), String> {
        for (index, pixel) in pixels(readback).into_iter().enumerate() {
            let expected = if index % 2 == ODD { self.color } else { 0.0 };
            if columns.contains(&(index % 2)) && !(index % 2 == ODD && is_on_diagonal(index)) && pixel != [expected; 4]
            {
                return Err(format!("column {} is {pixel:?}, not {expected}", index % WIDTH));
            }
        }
        if self.stores {
            let marks = spirv::words(&readback.resources[&(workload.buffer_at(1).unwrap(), 0)]);
            if marks != [0, 1].repeat(WIDTH / 2) {
                return Err(format!("the marks are {marks:?}"));
            }
        }
        Ok(())
    }
}

/// Each case from its source, and what glslc can compile also as plain, optimised and SPIR-V 1.6.
#[test]
fn a_discarded_fragment_serves_derivatives_and_does_nothing_else() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/discard");
    let paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let cover = read(&[("cover.vert", COVER)]).remove(0);
    let failures = parallel_map(&paths, |path| {
        let (name, text) = (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(path).unwrap());
        let mut forms = Vec::new();
        if !name.ends_with(".spvasm") {
            forms.push(("source".to_owned(), read(&[(name, &text)]).remove(0)));
        }
        if name.ends_with(".frag") || name.ends_with(".spvasm") {
            for flavor in
                [Flavor::PLAIN, Flavor { optimised: true, ..Flavor::PLAIN }, Flavor { minor: 6, ..Flavor::PLAIN }]
            {
                let shader = Shader::compile_all(std::slice::from_ref(path), flavor).remove(0).unwrap();
                forms.push((flavor.to_string(), shader.module().unwrap()));
            }
        }
        let mut failures = Vec::new();
        for (form, module) in forms {
            if let Err(error) = Case::new(&text, vec![cover.clone(), module]).check() {
                failures.push(format!("{name} ({form}): {error}"));
            }
        }
        failures
    });
    assert!(!paths.is_empty() && failures.concat().is_empty(), "{}", failures.concat().join("\n"));
}

/// The code of each target for a fragment shader with these statements.
fn code(statements: &str) -> [String; 2] {
    let text = format!(
        "#version 450
        #extension GL_EXT_demote_to_helper_invocation : require
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) uniform Lights {{ int count; }};
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() {{ color = texture(image, uv); {statements} }}"
    );
    let program = build(&[("x.frag", &text)]).program;
    [Target::Wgsl, Target::Msl].map(|target| shader::text(&program.code[0], target).unwrap().clone())
}

#[test]
fn a_discard_that_no_derivative_follows_returns_at_once() {
    for text in code("if (color.a < 0.5) discard; while (color.r < 9.0) color += textureLod(image, uv, 0.0);") {
        let mut after = text.lines().skip_while(|line| !line.trim().starts_with("discard")).skip(1);
        assert_eq!(after.next().map(str::trim), Some("return out;"), "{text}");
        assert!(!text.contains("is_discarded"), "{text}");
    }
}

#[test]
fn only_a_loop_that_the_fragment_could_keep_going_is_guarded() {
    for (head, is_guarded) in [
        ("int i = 0; i < 8; i++", false),
        ("int i = -count; i <= count; i += 2", false),
        ("int i = 0; i < int(uv.x); i++", true),
        ("int i = int(uv.x); i < 8; i++", true),
        ("int i = 0; i < 8; i += int(uv.x)", true),
        ("int i = 0; i < 8; i--", true),
        ("int i = 0; i < 2000000000; i++", true),
    ] {
        for text in code(&format!("if (color.a < 0.5) discard; for ({head}) color += texture(image, uv + float(i));")) {
            assert_eq!(text.contains("helper_rounds"), is_guarded, "{text}");
        }
    }
    // A demote promises the derivatives, so a counted loop runs to its end.
    for text in code("if (color.a < 0.5) demote; for (int i = 0; i < 2000000000; i++) color += texture(image, uv);") {
        assert!(!text.contains("helper_rounds"), "{text}");
    }
}

#[test]
fn a_store_that_cannot_be_held_back_is_refused_for_wgsl() {
    let text = "@group(0) @binding(0) var<storage, read_write> most: atomic<u32>;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) f32 {
            if at.x < 1 { discard; }
            return dpdx(f32(atomicMax(&most, 1)));
        }";
    let program = shaderx::compiler::translate(&read(&[("x.wgsl", text)]), &Options::default()).unwrap();
    let refusal = shader::text(&program.code[0], Target::Wgsl).unwrap_err().to_string();
    assert!(refusal.contains("x.wgsl:4") && refusal.contains("a statement of its own"), "{refusal}");
}
