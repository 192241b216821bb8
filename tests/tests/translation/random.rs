//! A slice of the random programs. The binary `random-programs` runs as many as you like.

use shaderx_tests::generator;

use crate::cases;

#[test]
fn random_programs_agree() {
    // These seeds span the change from SPIR-V 1.3 to 1.4, which copies aggregates in another way.
    let generator::Tally { compared, findings } = generator::check(170..230);
    assert!(compared >= 50, "glslang gave valid SPIR-V for only {compared} programs");
    for finding in &findings {
        println!("{finding}");
        finding.save(&cases::failures()).unwrap();
    }
    assert!(findings.is_empty(), "{} findings, saved in {}", findings.len(), cases::failures().display());
}
