//! What fast math would break is said in the code and in the compile options.

use std::collections::BTreeMap;

use shaderx::compiler::Options;
use shaderx::host::metal::CompileOptions;
use shaderx_tests::msl::{self, Dispatch};
use shaderx_tests::shader;

use crate::{bytes_of, checked_msl, glsl, words_of};

const SAFE: &str = "#pragma METAL fp math_mode(safe)";
const UNFUSED: &str = "#pragma METAL fp contract(off)";

fn kernel(body: &str) -> String {
    format!("layout(binding = 0) buffer Data {{ float a, b, c; bool is; }}; void main() {{ {body} }}")
}

/// Whether fast math may stay on, and whether the code has each pragma.
fn rules(body: &str, options: &Options) -> [bool; 3] {
    let program = glsl("floats.comp", &kernel(body), options);
    let msl = checked_msl(&program);
    [msl.options.fast_math, msl.source.contains(SAFE), msl.source.contains(UNFUSED)]
}

#[test]
fn plain_arithmetic_keeps_fast_math() {
    assert_eq!(rules("c = a * b + c; is = a != b && c < 1e30;", &Options::default()), [true, false, false]);
}

#[test]
fn a_shader_that_expects_a_nan_or_an_infinity_turns_it_off() {
    let bodies = [
        "is = isnan(a / b);",
        "is = any(isinf(vec2(a, b)));",
        "float q = a / b; is = q != q;",
        "is = !(a == a);",
        "is = a - a != 0.0;",
        "is = abs(a) <= 3.402823466e38;",
        "is = (floatBitsToUint(a * b) & 0x7f800000u) == 0x7f800000u;",
        "c = min(a, 1.0 / 0.0);",
        "c = is ? a : uintBitsToFloat(0x7fc00000u);",
    ];
    for body in bodies {
        assert_eq!(rules(body, &Options::default()), [false, true, false], "{body}");
    }
}

#[test]
fn precise_also_forbids_fusing() {
    let body = "precise float sum = a * b + c; c = sum;";
    assert_eq!(rules(body, &Options::default()), [false, true, true]);
    assert_eq!(rules(body, &shader::options(|it| it.drop_precise = true)), [true, false, false]);
}

/// What a host does with `msl_options`, on a Metal that lacks the pragma.
#[derive(PartialEq)]
enum Host {
    Heeds,
    Ignores,
}

fn run_optimised(body: &str, options: &Options, host: Host, [a, b]: [f32; 2]) -> Vec<u32> {
    let program = glsl("floats.comp", &kernel(body), options);
    let mut code = checked_msl(&program).clone();
    if host == Host::Ignores {
        code.options = CompileOptions::DEFAULT;
    }
    let buffers = [((0, 0), bytes_of(&[a.to_bits(), b.to_bits(), 0, 0]))];
    let dispatch = Dispatch::of_program(&program, 0, &buffers, &BTreeMap::new()).unwrap();
    words_of(&msl::run(&Dispatch { msl: &code, optimised: true, ..dispatch }).unwrap()[0])
}

#[test]
fn precise_holds_even_with_fast_math() {
    let body = "precise float sum = a + b; precise float lost = b - (sum - a); c = lost;";
    assert_eq!(run_optimised(body, &Options::default(), Host::Ignores, [1e8, 1.0])[2], 1_f32.to_bits());
    let unpinned = shader::options(|it| it.drop_precise = true);
    assert_eq!(run_optimised(body, &unpinned, Host::Ignores, [1e8, 1.0])[2], 0, "this compiler does not rearrange");
}

#[test]
fn a_nan_that_is_given_is_always_seen_and_one_that_is_computed_needs_the_options() {
    let is_seen = |test, host| run_optimised(test, &Options::default(), host, [f32::NAN, f32::INFINITY])[3] == 1;
    for test in ["is = isnan(a);", "is = a != a;", "is = isinf(b);"] {
        assert!(is_seen(test, Host::Ignores), "{test}");
    }
    assert!(is_seen("is = isnan(b - b * 2.0);", Host::Heeds));
}

#[test]
fn an_invariant_position_asks_to_be_preserved() {
    for (declaration, preserve_invariance) in [("", false), ("invariant gl_Position;", true)] {
        let code = format!("{declaration} layout(location = 0) in vec4 at; void main() {{ gl_Position = at * 3.0; }}");
        let program = glsl("position.vert", &code, &Options::default());
        assert_eq!(checked_msl(&program).options, CompileOptions { fast_math: true, preserve_invariance });
    }
}
