//! `shaderx::layout` against the tables in the languages' specifications.

use shaderx::layout::Major::{Column, Row};
use shaderx::layout::Rule::{Metal, Std140, Std430, WgslStorage, WgslUniform};
use shaderx::layout::Scalar::{Bool, F16, F32, I64, U8};
use shaderx::layout::{Layout, Rule};

const RULES: [Rule; 6] = [Std140, Std430, Rule::Scalar, WgslUniform, WgslStorage, Metal];

/// The size and alignment under each of [`RULES`].
fn under_each(layout: impl Fn(Rule) -> Layout) -> [(u32, u32); 6] {
    RULES.map(layout).map(|layout| (layout.size, layout.align))
}

#[test]
fn only_metal_has_a_one_byte_bool() {
    assert_eq!(under_each(|rule| rule.scalar(Bool)), [(4, 4), (4, 4), (4, 4), (4, 4), (4, 4), (1, 1)]);
    assert_eq!(Metal.vector(Bool, 3), Layout { size: 4, align: 4 });
}

#[test]
fn vectors() {
    assert_eq!(under_each(|rule| rule.vector(F32, 2)), [(8, 8), (8, 8), (8, 4), (8, 8), (8, 8), (8, 8)]);
    assert_eq!(under_each(|rule| rule.vector(F32, 3)), [(12, 16), (12, 16), (12, 4), (12, 16), (12, 16), (16, 16)]);
    assert_eq!(under_each(|rule| rule.vector(F16, 3)), [(6, 8), (6, 8), (6, 2), (6, 8), (6, 8), (8, 8)]);
    assert_eq!(Metal.vector(I64, 3), Layout { size: 32, align: 32 });
}

#[test]
fn packed_vectors_are_aligned_as_their_components() {
    let packed =
        [U8, F16, F32, I64].map(|scalar| Metal.packed_vector(scalar, 3)).map(|layout| (layout.size, layout.align));
    assert_eq!(packed, [(3, 1), (6, 2), (12, 4), (24, 8)]);
}

#[test]
fn matrices() {
    let matrix = |columns, rows, major| under_each(|rule| rule.matrix(F32, columns, rows, major));
    assert_eq!(matrix(2, 2, Column), [(32, 16), (16, 8), (16, 4), (16, 8), (16, 8), (16, 8)]);
    assert_eq!(matrix(3, 3, Column), [(48, 16), (48, 16), (36, 4), (48, 16), (48, 16), (48, 16)]);
    assert_eq!(matrix(2, 4, Row), matrix(4, 2, Column));
    assert_eq!(RULES.map(|rule| rule.matrix_stride(F16, 2, 3, Column)), [16, 8, 6, 8, 8, 8]);
}

#[test]
fn array_strides() {
    assert_eq!(RULES.map(|rule| rule.array_stride(rule.scalar(F32))), [16, 4, 4, 16, 4, 4]);
    assert_eq!(RULES.map(|rule| rule.array_stride(rule.vector(F32, 3))), [16, 16, 12, 16, 16, 16]);
}

#[test]
fn a_scalar_follows_a_three_vector_closely_except_on_metal() {
    let offset = |rule: Rule| {
        let mut structure = rule.structure();
        structure.push(rule.vector(F32, 3));
        structure.push(rule.scalar(F32))
    };
    assert_eq!(RULES.map(offset), [12, 12, 12, 12, 12, 16]);
}

#[test]
fn structs_have_tail_padding() {
    let layout = |rule: Rule| {
        let mut structure = rule.structure();
        structure.push(rule.vector(F32, 2));
        structure.push(rule.scalar(F32));
        structure.finish()
    };
    assert_eq!(under_each(layout), [(16, 16), (16, 8), (12, 4), (16, 16), (16, 8), (16, 8)]);
}

#[test]
fn huge_sizes_saturate() {
    let huge = Std140.array(Std140.scalar(F32), u32::MAX);
    let mut structure = Std140.structure();
    assert_eq!([structure.push(huge), structure.push(huge), structure.finish().size], [0, u32::MAX, u32::MAX]);
}
