//! A slice of the random programs in HLSL. `random-programs --hlsl` runs as many as you like.

use shaderx_tests::generator;

#[test]
fn random_programs_agree_with_their_glsl_twins() {
    let tally = generator::check_twins(10..30);
    assert!(tally.compared >= 18, "glslang gave valid SPIR-V for only {} programs", tally.compared);
    assert_eq!(tally.findings, []);
}
