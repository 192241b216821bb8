//! A slice of the random programs. The binary `random-programs` runs as many as you like.

use shaderx_tests::generator;

use crate::cases;

#[test]
fn random_programs_agree() {
    // These seeds span the change from SPIR-V 1.3 to 1.4, which copies aggregates in another way.
    let generator::Tally { compared, mut findings } = generator::check(170..230);
    // These compare constant vectors beside an override, which naga panics on if it can fold them.
    findings.extend([580..581, 643..644].into_iter().flat_map(|seed| generator::check(seed).findings));
    assert!(compared >= 50, "glslang gave valid SPIR-V for only {compared} programs");
    for finding in &findings {
        println!("{finding}");
        finding.save(&cases::failures()).unwrap();
    }
    assert!(findings.is_empty(), "{} findings, saved in {}", findings.len(), cases::failures().display());
}
