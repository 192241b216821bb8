//! A fault that is put into a case's Metal code makes it differ from SPIRV-Cross's.

use shaderx::compiler::model::Program;
use shaderx_tests::msl::cross::{self, Comparison, Disagreement};
use shaderx_tests::spirv::Flavor;

use super::against_spirv_cross::{self, plain_options};
use crate::cases;

/// The case, two pieces of code that change places, and what the judge must then say.
const FAULTS: &[(&str, &str, &str, &str)] = &[
    ("graphics/texture_2d.frag", "bias(", "level(", "[[color("),
    ("graphics/texture_2d_array.frag", "int2(1, -1)", "int2(-1, 1)", "[[color(1)]]"),
    ("graphics/texture_2d_array.frag", "rint(", "floor(", "[[color("),
    ("graphics/texture_2d_array.frag", "component::w", "component::z", "[[color(5)]]"),
    ("graphics/texture_queries.frag", "get_width", "get_height", "[[color("),
    ("graphics/query_lod.frag", "calculate_clamped_lod", "calculate_unclamped_lod", "[[color(0)]]"),
    ("graphics/shadow_dimensions.frag", "[[texture(0)]]", "[[texture(4)]]", "[[color(0)]]"),
    ("graphics/shadow_dimensions.frag", "[[sampler(0)]]", "[[sampler(1)]]", "[[color(0)]]"),
    ("graphics/derivatives.frag", "dfdx(", "dfdy(", "[[color("),
    ("graphics/interpolation_kinds.frag", "centroid_perspective", "center_perspective", "[[color(0)]]"),
    ("graphics/interpolation_kinds.frag", "center_no_perspective", "center_perspective", "[[color(0)]]"),
    ("graphics/interpolation_kinds.frag", "locn0", "locn1", "[[color(0)]]"),
    ("graphics/dual_source.frag", "index(0)", "index(1)", "[[color(0)"),
    ("graphics/early_tests.frag", "[[early_fragment_tests]]", "/* late */", "promises"),
    ("graphics/interlock.frag", ", raster_order_group(0)]]", " ]]", "promises"),
    ("graphics/demote.frag", "discard_fragment();", "(void)0;", "is not discarded"),
    ("graphics/demote.frag", "discard_fragment();", "discard_fragment(); return {};", "a lane of its quad is missing"),
    ("graphics/discard_then_sample.frag", "discard_fragment();", "discard_fragment(); return {};", "is missing"),
    ("metal/discard_then_count.frag", "return;", "(void)0;", "byte"),
    ("graphics/matrix_attribute.vert", "attribute(1)", "attribute(2)", "[[position]]"),
    ("graphics/draw_parameters.vert", "[[base_vertex]]", "[[base_instance]]", "values differ"),
    ("graphics/varying_aggregates.vert", "locn0", "locn1", "[[user(locn0)]]"),
    ("graphics/ray_query.frag", "forced_opacity::opaque", "forced_opacity::non_opaque", "[[color(0)]]"),
    ("metal/image_atomics.comp", "atomic_fetch_min(", "atomic_fetch_max(", "values differ"),
    ("metal/image_atomic_store.comp", "int2(1, 2)", "int2(2, 1)", "write"),
    ("metal/own_image_writes.comp", ".fence();", ".get_width();", "values differ"),
];

fn with_fault(program: &Program, first: &str, second: &str) -> Program {
    let mut program = program.clone();
    let Some(Ok(msl)) = &mut program.code[0].msl else { unreachable!("a subject has Metal code") };
    assert!(msl.source.contains(first), "`{first}` is not in\n{}", msl.source);
    let parts: Vec<_> = msl.source.split(first).map(|part| part.replace(second, first)).collect();
    msl.source = parts.join(second);
    program
}

#[test]
fn planted_faults_are_noticed() {
    let paths: Vec<_> = FAULTS.iter().map(|(case, ..)| cases::folder(case)).collect();
    let subjects = against_spirv_cross::subjects(&paths, &[Flavor::PLAIN], &plain_options());
    assert_eq!(subjects.len(), FAULTS.len());
    let mut faulty = Vec::new();
    for (subject, (_, first, second, _)) in subjects.iter().zip(FAULTS) {
        faulty.push((with_fault(&subject.program, first, second), subject.reference(None)));
    }
    let comparisons: Vec<_> =
        faulty.iter().map(|(program, reference)| Comparison::new(program, 0, reference)).collect();
    let mut unnoticed = Vec::new();
    for (fault @ (.., complaint), result) in FAULTS.iter().zip(cross::compare_all(&comparisons)) {
        if !matches!(&result, Err(Disagreement::Differs(how)) if how.contains(complaint)) {
            unnoticed.push(format!("{fault:?} gives {result:?}"));
        }
    }
    assert!(unnoticed.is_empty(), "{}", unnoticed.join("\n"));
}
