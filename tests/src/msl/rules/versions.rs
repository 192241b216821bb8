//! The language version that each type and function arrived in, on macOS or iOS, whichever was later.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Findings, Version};
use crate::msl::outline::Outline;
use crate::msl::tokens::{Token, enclosed, text_at};

const TYPES: &[(Version, &str)] = &[
    ((2, 1), "texture_buffer"),
    ((2, 2), "long long2 long3 long4 ulong ulong2 ulong3 ulong4 int64_t simd_vote"),
    ((2, 3), "packed_long2 packed_long3 packed_long4 packed_ulong2 packed_ulong3 packed_ulong4 interpolant"),
    ((2, 3), "texture2d_ms_array depth2d_ms_array"),
    ((2, 4), "atomic_ulong intersection_query"),
    ((3, 0), "atomic_float"),
    ((3, 2), "coherent memory_coherence_device memory_order_seq_cst"),
    ((4, 0), "vertex_value"),
];

/// These count only where they are called.
const FUNCTIONS: &[(Version, &str)] = &[
    ((1, 2), "is_function_constant_defined extract_bits insert_bits fence"),
    ((2, 0), "simdgroup_barrier"),
    ((2, 1), "reverse_bits quad_broadcast quad_shuffle quad_shuffle_xor"),
    (
        (2, 2),
        "min_lod_clamp simd_active_threads_mask simd_all simd_any simd_ballot simd_broadcast simd_broadcast_first \
         simd_is_first simd_shuffle simd_shuffle_up simd_shuffle_down simd_shuffle_xor simd_shuffle_rotate_up \
         simd_shuffle_rotate_down",
    ),
    (
        (2, 3),
        "calculate_clamped_lod calculate_unclamped_lod simd_is_helper_thread simd_sum simd_product simd_min simd_max \
         simd_and simd_or simd_xor simd_prefix_exclusive_sum simd_prefix_inclusive_sum simd_prefix_exclusive_product \
         simd_prefix_inclusive_product sparse_sample sparse_sample_compare sparse_read sparse_gather \
         sparse_gather_compare",
    ),
    (
        (3, 1),
        "atomic_load atomic_store atomic_exchange atomic_compare_exchange_weak atomic_fetch_add atomic_fetch_sub \
         atomic_fetch_and atomic_fetch_or atomic_fetch_xor atomic_fetch_min atomic_fetch_max",
    ),
    ((3, 2), "atomic_thread_fence"),
];

/// Each name's version, and whether it is a function's.
static GATES: LazyLock<BTreeMap<&str, (Version, bool)>> = LazyLock::new(|| {
    let names = |table: &'static [(Version, &str)], is_function| {
        table.iter().flat_map(move |(since, names)| names.split(' ').map(move |name| (name, (*since, is_function))))
    };
    names(TYPES, false).chain(names(FUNCTIONS, true)).collect()
});

pub fn check(outline: &Outline, findings: &mut Findings) {
    let tokens = &outline.tokens;
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let is_call = text_at(tokens, at + 1) == "(";
        if let Some(&(since, is_function)) = GATES.get(token.text)
            && (is_call || !is_function)
        {
            findings.gate(token.line, token.text, since);
        }
        if is_call && token.text == "sample_compare" && chooses_level(enclosed(tokens, at + 1)) {
            findings.gate(token.line, "comparing at a level other than 0", (2, 3));
        }
        if token.text == "array" && text_at(tokens, at + 1) == "<" {
            findings.gate(token.line, "array", (2, 0));
        }
    }
    for (_, constant) in outline.function_constants() {
        findings.gate(constant.line, "a function constant", (1, 2));
    }
}

fn chooses_level(arguments: &[Token]) -> bool {
    let is_zero = |tokens: &[Token]| matches!(tokens, [only] if only.text.trim_end_matches('f').parse() == Ok(0.0));
    (0..arguments.len()).filter(|at| text_at(arguments, at + 1) == "(").any(|at| match arguments[at].text {
        "level" => !is_zero(enclosed(arguments, at + 1)),
        option => matches!(option, "bias" | "gradient2d" | "gradientcube" | "min_lod_clamp"),
    })
}
