//! Random fragment shaders that discard anywhere in their control flow, and then take a derivative.
//!
//! The same text as C says which fragments stay, what those compute and what all store: lavapipe gets
//! a few of these wrong as raw SPIR-V. The derivative is of `ramp`, and so must be 1. `PROGRAMS=200` runs more.

use std::env;
use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use shaderx::compiler::{Options, Target};
use shaderx_tests::gpu::{Readback, vulkan, webgpu};
use shaderx_tests::shader::Shader;
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::tools::{self, parallel_map};

use crate::discard::{COVER, Discard, WIDTH, as_printed, is_on_diagonal, with_ramp};
use crate::support::{Built, pixels};

struct Generator {
    rng: Rng,
    text: String,
    /// How many functions there are to call.
    functions: u32,
    loops: u32,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    can_return: bool,
    can_break: bool,
    can_continue: bool,
}

impl Generator {
    fn condition(&mut self) -> String {
        format!("(n + x * {}u) % {}u == 0u", self.rng.u32(1..8), self.rng.u32(2..6))
    }

    fn block(&mut self, place: Place) {
        let inner = Place { depth: place.depth + 1, ..place };
        for _ in 0..self.rng.u32(0..3) + u32::from(place.depth == 0) {
            self.statement(inner);
        }
        // Only an arm ends in a jump, so that some fragments stay.
        match self.rng.u32(0..10) {
            _ if place.depth == 0 => {}
            0 | 1 => self.text += "discard;\n",
            2 if place.can_return => self.text += "return n + 1u;\n",
            3 if place.can_break => self.text += "break;\n",
            4 if place.can_continue => self.text += "continue;\n",
            _ => {}
        }
    }

    fn statement(&mut self, place: Place) {
        let (condition, number) = (self.condition(), self.rng.u32(1..9));
        let kind = self.rng.u32(0..if place.depth > 3 { 3 } else { 9 });
        let call = match self.functions {
            0 => format!("n + {number}u"),
            count => format!("f{}(n, x)", self.rng.u32(0..count)),
        };
        match kind {
            0 => writeln!(self.text, "n = n * 3u + {number}u;").unwrap(),
            1 => writeln!(self.text, "atomicOr(marks[x], 1u << (n % 32u));").unwrap(),
            2 => writeln!(self.text, "n = {call};").unwrap(),
            3..=5 => {
                writeln!(self.text, "if ({condition}) {{").unwrap();
                self.block(place);
                if kind == 5 {
                    self.text += "} else {\n";
                    self.block(place);
                }
                self.text += "}\n";
            }
            6 => {
                self.text += "switch ((n + x) % 4u) {\n";
                for label in ["case 0u", "case 1u", "default"] {
                    writeln!(self.text, "{label}: {{").unwrap();
                    self.block(Place { can_break: true, ..place });
                    self.text += if self.rng.bool() { "} break;\n" } else { "}\n" };
                }
                self.text += "}\n";
            }
            _ => {
                self.loops += 1;
                let (i, limit) = (format!("i{}", self.loops), if kind == 7 { "2u" } else { "x % 3u" });
                let step = if self.rng.bool() { format!(", n = {call}") } else { String::new() };
                writeln!(self.text, "for (uint {i} = 0u; {i} < {limit}; {i}++{step}) {{").unwrap();
                self.block(Place { can_break: true, can_continue: true, ..place });
                self.text += "}\n";
            }
        }
    }
}

/// Functions that are both GLSL and C. `shade` gives a column its value.
fn functions(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), text: String::new(), functions: 0, loops: 0 };
    for name in ["f0", "f1", "shade"] {
        writeln!(generator.text, "uint {name}(uint n, uint x) {{").unwrap();
        generator.block(Place { depth: 0, can_return: true, can_break: false, can_continue: false });
        generator.text += "return n; }\n";
        generator.functions += 1;
    }
    generator.text
}

fn as_glsl(functions: &str) -> String {
    format!(
        "#version 450
        layout(binding = 0) readonly buffer Ramp {{ float ramp[]; }};
        layout(binding = 1) buffer Marks {{ uint marks[]; }};
        layout(location = 0) out vec4 color;
        {functions}
        void main() {{
            uint x = uint(gl_FragCoord.x);
            atomicOr(marks[x], 0u);
            uint value = shade(x, x) % 1000u;
            color = vec4(value, dFdxFine(ramp[x]), 0, 1);
        }}"
    )
}

/// What a column must come to.
struct Column {
    /// `None` if it is discarded.
    value: Option<u16>,
    marks: u32,
}

fn run_as_c(functions: &str) -> Vec<Column> {
    let text = format!(
        "#include <setjmp.h>
        #include <stdio.h>
        #define discard longjmp(discarded, 1)
        #define atomicOr(word, bits) word |= bits
        typedef unsigned uint;
        uint marks[{WIDTH}], column;
        jmp_buf discarded;
        {functions}
        int main(void) {{
            for (; column < {WIDTH}; column++) {{
                if (!setjmp(discarded)) printf(\"%u\", shade(column, column) % 1000);
                printf(\" %u\\n\", marks[column]);
            }}
        }}"
    );
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("reference");
    tools::pipe(Command::new("cc").args(["-x", "c", "-", "-o"]).arg(&program), text.as_bytes()).unwrap();
    let output = String::from_utf8(tools::pipe(&mut Command::new(program), &[]).unwrap()).unwrap();
    let column = |(value, marks): (&str, &str)| Column { value: value.parse().ok(), marks: marks.parse().unwrap() };
    output.lines().filter_map(|line| line.split_once(' ')).map(column).collect()
}

fn compare(columns: &[Column], run: &Readback, discard: Discard) -> Result<(), String> {
    for (index, pixel) in pixels(run).into_iter().enumerate() {
        let slope = if is_on_diagonal(index) { pixel[1] } else { 1.0 };
        let expected = match columns[index % WIDTH].value {
            Some(value) => [value.into(), slope, 0.0, 1.0],
            None if discard == Discard::Leaks => continue,
            None => [0.0; 4],
        };
        if pixel != expected {
            return Err(format!("column {} is {pixel:?}, not {expected:?}", index % WIDTH));
        }
    }
    let marks: Vec<u32> = run.resources.values().flat_map(|bytes| spirv::words(bytes)).collect();
    let expected: Vec<u32> = columns.iter().map(|column| column.marks).collect();
    if marks == expected { Ok(()) } else { Err(format!("the marks are {marks:?}, not {expected:?}")) }
}

fn check(cover: &Shader, shader: &Shader, columns: &[Column]) -> Result<(), String> {
    let built = Built::validated(vec![cover.module()?, shader.module()?], Options::default())?;
    let leaking: Vec<_> = built.lowered(Target::Msl).iter().map(|words| as_printed(words, Discard::Leaks)).collect();
    let workload = with_ramp(built.workload(0, &leaking));
    let on_wgpu = webgpu::run(&workload, &built.program)?;
    compare(columns, &on_wgpu, Discard::Demotes).map_err(|error| format!("wgpu: {error}"))?;
    compare(columns, &vulkan::run(&workload)?, Discard::Leaks).map_err(|error| format!("Metal: {error}"))
}

#[test]
fn a_derivative_is_right_wherever_the_discard_was() {
    let count = env::var("PROGRAMS").map_or(8, |count| count.parse().unwrap());
    let (mut texts, mut references) = (Vec::new(), Vec::new());
    for seed in 0..50 * count {
        let functions = functions(seed as u64);
        let columns = run_as_c(&functions);
        // It shows something only if a fragment that stays has a discarded neighbour.
        if columns.chunks(2).any(|quad| quad[0].value.is_some() != quad[1].value.is_some()) {
            texts.push((format!("seed{seed}.frag"), as_glsl(&functions)));
            references.push(columns);
        }
        if texts.len() == count {
            break;
        }
    }
    assert_eq!(texts.len(), count);

    let cover = Shader::compile_texts(&[("cover.vert".to_owned(), COVER.to_owned())], Flavor::PLAIN).remove(0).unwrap();
    let mut forms = Vec::new();
    for flavor in [Flavor::PLAIN, Flavor { optimised: true, ..Flavor::PLAIN }] {
        for (index, shader) in Shader::compile_texts(&texts, flavor).into_iter().enumerate() {
            // spirv-opt breaks a few valid modules.
            if !flavor.optimised || shader.as_ref().is_ok_and(|shader| spirv::validate(&shader.spirv).is_ok()) {
                forms.push((index, flavor, shader.unwrap()));
            }
        }
    }
    let failures = parallel_map(&forms, |(index, flavor, shader)| {
        let (name, text) = &texts[*index];
        check(&cover, shader, &references[*index]).err().map(|error| format!("{name} ({flavor}): {error}\n{text}"))
    });
    let failures: Vec<String> = failures.into_iter().flatten().collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
