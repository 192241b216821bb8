//! What fast math would break is said in the code and in the compile options.

use shaderx::compiler::Options;
use shaderx::host::metal::CompileOptions;
use shaderx_tests::shader;

use crate::{checked_msl, glsl};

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

#[test]
fn an_invariant_position_asks_to_be_preserved() {
    for (declaration, preserve_invariance) in [("", false), ("invariant gl_Position;", true)] {
        let code = format!("{declaration} layout(location = 0) in vec4 at; void main() {{ gl_Position = at * 3.0; }}");
        let program = glsl("position.vert", &code, &Options::default());
        assert_eq!(checked_msl(&program).options, CompileOptions { fast_math: true, preserve_invariance });
    }
}
