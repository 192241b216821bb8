//! The attributes of entry points' parameters and results, and what each stage may call.

use std::collections::BTreeSet;

use super::{Findings, Version, is_in, is_matrix};
use crate::msl::outline::{Declaration, Function, Outline};
use crate::msl::tokens::text_at;

/// Attributes that follow one rule. A place is a stage with `arg`, `in` or `out`.
struct Rule {
    attributes: &'static str,
    places: &'static str,
    /// Empty if any type will do.
    types: &'static str,
    since: Version,
}

const fn rule(attributes: &'static str, places: &'static str, types: &'static str, since: Version) -> Rule {
    Rule { attributes, places, types, since }
}

const INDEX: &str = "uint ushort";
const GRID: &str = "uint uint2 uint3 ushort ushort2 ushort3";
const GRID_ATTRIBUTES: &str = "thread_position_in_grid thread_position_in_threadgroup threadgroup_position_in_grid \
    threads_per_grid threadgroups_per_grid threads_per_threadgroup dispatch_threads_per_threadgroup";
const INTERPOLATIONS: &str = "flat center_perspective center_no_perspective centroid_perspective \
    centroid_no_perspective sample_perspective sample_no_perspective";
const COLOR: &str = "float float2 float3 float4 half half2 half3 half4 int int2 int3 int4 uint uint2 uint3 uint4 \
    short short2 short3 short4 ushort ushort2 ushort3 ushort4";
const VARYING: &str = "vertex.out fragment.in fragment.arg";
const RASTERIZED: &str = "fragment.in fragment.arg";

/// From section 5.2 of the specification, with the later of the versions for macOS and iOS.
const RULES: &[Rule] = &[
    rule("buffer texture sampler stage_in", "vertex.arg fragment.arg kernel.arg", "", (1, 0)),
    rule("attribute", "vertex.in", "", (1, 0)),
    rule("vertex_id instance_id base_vertex base_instance", "vertex.arg", INDEX, (1, 1)),
    rule("user", "vertex.out fragment.in", "", (1, 0)),
    rule(INTERPOLATIONS, VARYING, "", (1, 0)),
    rule("position", VARYING, "float4", (1, 0)),
    rule("invariant", "vertex.out", "float4", (2, 1)),
    rule("point_size clip_distance", "vertex.out", "float", (1, 0)),
    rule("render_target_array_index", VARYING, "uint ushort uchar", (2, 1)),
    rule("viewport_array_index", VARYING, "uint ushort uchar", (2, 1)),
    rule("amplification_id amplification_count", "vertex.arg fragment.arg", INDEX, (2, 3)),
    rule("point_coord", RASTERIZED, "float2", (1, 0)),
    rule("front_facing", RASTERIZED, "bool", (1, 0)),
    rule("primitive_id", RASTERIZED, "uint", (2, 3)),
    rule("barycentric_coord", RASTERIZED, "float float2 float3", (2, 3)),
    rule("sample_id", RASTERIZED, "uint", (1, 0)),
    rule("sample_mask", "fragment.in fragment.arg fragment.out", "uint", (1, 0)),
    rule("post_depth_coverage", RASTERIZED, "uint", (2, 3)),
    rule("raster_order_group", "fragment.arg fragment.out", "", (2, 0)),
    rule("color", RASTERIZED, COLOR, (2, 3)),
    rule("color index", "fragment.out", COLOR, (1, 2)),
    rule("depth", "fragment.out", "float", (1, 0)),
    rule("stencil", "fragment.out", "uint", (2, 1)),
    rule(GRID_ATTRIBUTES, "kernel.arg", GRID, (1, 0)),
    rule("threadgroup", "kernel.arg", "", (1, 0)),
    rule("thread_index_in_threadgroup thread_execution_width", "kernel.arg", INDEX, (1, 0)),
    rule("simdgroups_per_threadgroup simdgroup_index_in_threadgroup", "kernel.arg", INDEX, (2, 2)),
    rule("threads_per_simdgroup thread_index_in_simdgroup", "kernel.arg fragment.arg", INDEX, (2, 2)),
];

const SLOT_COUNTS: [(&str, u32); 5] =
    [("buffer", 31), ("texture", 128), ("sampler", 16), ("attribute", 31), ("color", 8)];

const FRAGMENT_FUNCTIONS: &str = "dfdx dfdy fwidth discard_fragment simd_is_helper_thread get_sample_position \
    calculate_clamped_lod calculate_unclamped_lod";

pub fn check(outline: &Outline, findings: &mut Findings) {
    for (stage, function) in outline.entry_points() {
        let stage_in = function.parameters.iter().find(|it| it.attribute("stage_in").is_some());
        let inputs = stage_in.and_then(|it| outline.members_of(it.type_name()));
        let outputs = outline.members_of(function.head.type_name());
        if inputs.into_iter().chain(outputs).any(<[_]>::is_empty) {
            findings.add(function.head.line, "a stage's input or output struct cannot be empty");
        }
        check_place(outline, &format!("{stage}.arg"), &function.parameters, findings);
        check_place(outline, &format!("{stage}.in"), inputs.unwrap_or_default(), findings);
        check_place(outline, &format!("{stage}.out"), outputs.unwrap_or_default(), findings);
        check_signature(stage, function, outputs, findings);
        check_calls(outline, stage, function, findings);
    }
}

fn check_signature(stage: &str, function: &Function, outputs: Option<&[Declaration]>, findings: &mut Findings) {
    let head = &function.head;
    let writes = |attribute| outputs.unwrap_or_default().iter().any(|it| it.attribute(attribute).is_some());
    if stage == "kernel" && head.type_name() != "void" {
        findings.add(head.line, "a kernel returns void");
    }
    if stage == "vertex" && outputs.is_some() && !writes("position") {
        findings.add(head.line, "the result has no [[position]]");
    }
    for &(attribute, _) in &head.attributes {
        match (stage, attribute) {
            ("fragment", "early_fragment_tests") if writes("depth") || writes("stencil") => {
                findings.add(head.line, "a function with early fragment tests cannot write depth or stencil");
            }
            ("fragment", "early_fragment_tests") => {}
            ("kernel", "max_total_threads_per_threadgroup") => findings.gate(head.line, attribute, (2, 1)),
            _ => findings.add(head.line, format!("[[{attribute}]] is not valid on a {stage} function")),
        }
    }
    let is_grid = |it: &&Declaration| it.attributes.iter().any(|attribute| is_in(attribute.0, GRID_ATTRIBUTES));
    let widths = function.parameters.iter().filter(is_grid).map(|it| it.type_name().trim_matches(char::is_alphabetic));
    if widths.collect::<BTreeSet<_>>().len() > 1 {
        findings.add(head.line, "the grid attributes must all have the same number of components");
    }
}

fn check_place(outline: &Outline, place: &str, declarations: &[Declaration], findings: &mut Findings) {
    let mut taken = BTreeSet::new();
    for it in declarations {
        check_type(outline, place, it, findings);
        for &(attribute, argument) in &it.attributes {
            check_attribute(place, it, attribute, findings);
            let mut keys = vec![argument.to_owned()];
            if let Some((_, count)) = SLOT_COUNTS.iter().find(|slots| slots.0 == attribute) {
                let slots = argument.parse().map_or(*count..*count + 1, |first| first..first + it.count());
                if slots.end > *count {
                    findings.add(it.line, format!("[[{attribute}({argument})]] is out of range"));
                }
                keys = slots.map(|slot| slot.to_string()).collect();
            }
            let may_repeat = is_in(attribute, INTERPOLATIONS) || is_in(attribute, "index raster_order_group");
            let blend_source = it.attribute("index").unwrap_or("0");
            if !may_repeat && !keys.into_iter().all(|key| taken.insert((attribute, key, blend_source))) {
                findings.add(it.line, format!("[[{attribute}({argument})]] is used twice"));
            }
        }
    }
}

fn check_type(outline: &Outline, place: &str, it: &Declaration, findings: &mut Findings) {
    let ty = it.type_name();
    if place.ends_with(".arg") {
        let is_buffer = it.is_indirect() && (it.has("device") || it.has("constant")) && it.dimension.is_none();
        if it.attribute("buffer").is_some() && !is_buffer && !it.has("instance_acceleration_structure") {
            findings.add(it.line, "a buffer must be a device or constant pointer or reference");
        }
        if it.attributes.is_empty() {
            findings.add(it.line, format!("{} has no attribute, so no host can find it", it.name));
        }
        return;
    }
    let is_array = ty == "array" || it.dimension.is_some() && it.attribute("clip_distance").is_none();
    if is_array || is_matrix(ty) || outline.members_of(ty).is_some() || ty.contains("long") || ty.contains("packed") {
        findings.add(it.line, format!("{} has a type that a stage input or output cannot have", it.name));
    }
    let is_interpolated = it.attributes.iter().any(|attribute| attribute.0.ends_with("perspective"));
    if is_interpolated && !ty.starts_with("float") && !ty.starts_with("half") {
        findings.add(it.line, "only floats can be interpolated");
    }
}

fn check_attribute(place: &str, it: &Declaration, attribute: &str, findings: &mut Findings) {
    let Some(rule) = RULES.iter().find(|rule| is_in(attribute, rule.attributes) && is_in(place, rule.places)) else {
        return findings.add(it.line, format!("[[{attribute}]] is not valid as {place}"));
    };
    findings.gate(it.line, &format!("[[{attribute}]]"), rule.since);
    if !rule.types.is_empty() && !is_in(it.type_name(), rule.types) {
        findings.add(it.line, format!("[[{attribute}]] cannot have type {}", it.type_name()));
    }
}

fn check_calls(outline: &Outline, stage: &str, function: &Function, findings: &mut Findings) {
    for code in outline.code_reached_from(function) {
        for (_, call) in code.iter().enumerate().filter(|(at, _)| text_at(code, at + 1) == "(") {
            let own = outline.functions.iter().find(|it| it.head.name == call.text);
            let is_collective = ["simd_", "quad_"].iter().any(|prefix| call.text.starts_with(prefix))
                || matches!(call.text, "threadgroup_barrier" | "simdgroup_barrier");
            let is_allowed = match own {
                Some(callee) => callee.stage().is_none(),
                None if is_in(call.text, FRAGMENT_FUNCTIONS) => stage == "fragment",
                None => !is_collective || stage != "vertex",
            };
            if !is_allowed {
                findings.add(call.line, format!("a {stage} function cannot call {}", call.text));
            }
        }
    }
}
