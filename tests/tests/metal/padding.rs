//! A store changes the bytes of its value and no others, and a buffer is no larger than the host's type.

use shaderx::compiler::Options;
use shaderx::compiler::model::ResourceKind;
use shaderx_tests::msl;

use crate::{checked_msl, glsl, run, translate};

/// What the target holds beforehand.
const KEPT: u32 = 77;

/// Copies from a buffer that counts from 100 up. `layout` has an `x` for each word of data.
#[track_caller]
fn assert_copies(ty: &str, statement: &str, layout: &str) {
    let source = format!(
        "struct Gap {{ a: i32, b: vec4i }}
        struct Tail {{ a: vec2i, b: i32 }}
        struct Mixed {{ a: i32, v: vec3i, w: array<vec3i, 1> }}
        struct Sized {{ @size(12) a: i32, b: i32 }}
        @group(0) @binding(0) var<storage, read_write> copy: {ty};
        @group(0) @binding(1) var<storage> original: {ty};
        @compute @workgroup_size(1) fn main() {{ {statement}; }}"
    );
    let original: Vec<u32> = (100..).take(layout.len()).collect();
    let expected = layout.chars().zip(&original).map(|(kind, &word)| if kind == 'x' { word } else { KEPT });
    let program = translate("copy.wgsl", &source, &Options::default());
    let found = run(&program, &[(0, 0, &vec![KEPT; layout.len()]), (0, 1, &original)], &[]);
    assert_eq!(found, expected.collect::<Vec<_>>(), "{ty}");
}

#[test]
fn a_whole_value_leaves_its_padding_alone() {
    let cases = [
        ("Gap", "x...xxxx"),
        ("Tail", "xxx."),
        ("Mixed", "x...xxx.xxx."),
        ("Sized", "x..x"),
        ("array<Tail, 5>", "xxx.xxx.xxx.xxx.xxx."),
        ("array<vec3u, 2>", "xxx.xxx."),
        ("mat2x3f", "xxx.xxx."),
        ("array<mat2x3f, 2>", "xxx.xxx.xxx.xxx."),
    ];
    for (ty, layout) in cases {
        assert_copies(ty, "copy = original", layout);
    }
}

#[test]
fn so_does_a_part() {
    assert_copies("array<vec3u>", "copy[1] = original[1]", "....xxx.");
    assert_copies("array<vec3u>", "copy[1].y = original[1].y", ".....x..");
    assert_copies("array<Gap>", "copy[0] = original[0]", "x...xxxx........");
    assert_copies("Mixed", "copy.v = original.v", "....xxx.....");
    assert_copies("mat2x3f", "copy[1] = original[1]", "....xxx.");
}

#[test]
fn a_row_major_matrix_leaves_its_padding_alone() {
    let code = "layout(binding = 0, row_major) buffer Data { mat3x2 turn; }; void main() { turn = mat3x2(0.0); }";
    let program = glsl("rows.comp", code, &Options::default());
    assert_eq!(run(&program, &[(0, 0, &[KEPT; 8])], &[]), [0, 0, 0, KEPT, 0, 0, 0, KEPT]);
}

#[test]
fn a_bare_vec3_has_one_size() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> result: vec3u;
        @group(0) @binding(1) var<uniform> tint: vec3u;
        @group(0) @binding(2) var<storage> shift: vec3u;
        @compute @workgroup_size(1) fn main() { result = tint + shift; }";
    let program = translate("bare.wgsl", source, &Options::default());
    let sizes: Vec<u32> = msl::layouts(checked_msl(&program)).unwrap().values().map(|it| it.size).collect();
    assert_eq!(sizes, [12; 3]);
    let mut kinds = program.interface.resources.iter().map(|resource| &resource.kind);
    assert!(kinds.all(|kind| matches!(kind, ResourceKind::Buffer { min_size: 12, .. })));
    assert_eq!(run(&program, &[(0, 0, &[0; 3]), (0, 1, &[1, 2, 3]), (0, 2, &[10; 3])], &[]), [11, 12, 13]);
}

#[test]
fn offsets_are_checked_only_where_the_compiler_can() {
    let code = "layout(binding = 0) buffer Data { uint a, b; }; void main() { a = b; }";
    let program = glsl("guarded.comp", code, &Options::default());
    let (before, rest) = checked_msl(&program).source.split_once("#if __has_builtin(__builtin_offsetof)").unwrap();
    let (guarded, after) = rest.split_once("#endif").unwrap();
    assert_eq!([before, guarded, after].map(|part| part.matches("offsetof").count()), [0, 2, 0]);
}
