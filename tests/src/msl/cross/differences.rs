//! Says where shaderx's run differs from the reference's.

use std::collections::{BTreeMap, BTreeSet};

use shaderx::compiler::model::{Interface, Resource, ResourceKind};
use shaderx::layout::Scalar;

use super::{Comparison, inputs};
use crate::gpu::{self, Leaf};
use crate::msl::dispatch::{STAGE_INVOCATIONS, element_count, handle_id};
use crate::msl::outline::Outline;
use crate::msl::{Dispatch, Number, Outcome, OutputPlace, TexelPlace};
use crate::render::Agreement;

/// Translators may order float operations differently. These are relative, for values above 1.
const FLOAT_TOLERANCE: f32 = 1.0 / 8192.0;
const HALF_TOLERANCE: f32 = 1.0 / 256.0;

/// The reference's run comes first.
pub fn check(comparison: &Comparison, runs: [(&Dispatch, &Outcome); 2]) -> Result<Agreement, String> {
    let [(theirs, expected), (ours, actual)] = runs;
    // Where the reference lacks a lane too, it is the shader that takes a derivative in divergent control flow.
    if let Some(thread) = actual.missing_lanes.difference(&expected.missing_lanes).next() {
        return Err(format!("invocation {thread} takes a derivative while a lane of its quad is missing"));
    }
    if let Some(fragment) = expected.discarded.symmetric_difference(&actual.discarded).next() {
        let fate = if actual.discarded.contains(fragment) { "discarded" } else { "not discarded" };
        return Err(format!("fragment {fragment} is {fate}"));
    }
    let (wanted, given) = (promises(theirs), promises(ours));
    if wanted != given {
        return Err(format!("it promises {given:?}, where {wanted:?} was expected"));
    }
    let interface = &comparison.program.interface;
    summarize(outputs(&with_point_size(&expected.outputs, comparison.draws_points), &actual.outputs))?;
    summarize(texels(interface, &expected.texels, &actual.texels))?;
    summarize(buffers(interface, comparison.entry, &expected.buffers, &actual.buffers))?;
    summarize(padding(interface, comparison.entry, ours, &actual.buffers))?;

    let has_stored = ours.buffers.iter().zip(&actual.buffers).any(|(before, after)| before.bytes != *after);
    let has_output = expected.outputs.values().any(|&number| !is_zero(number) && !is_nan(number));
    let has_effect = has_stored || has_output || !expected.texels.is_empty() || !expected.discarded.is_empty();
    Ok(if has_effect { Agreement::Marked } else { Agreement::Blank })
}

/// The attributes that change how a function is run, and that no value shows.
fn promises(dispatch: &Dispatch) -> BTreeSet<&'static str> {
    let outline = Outline::of(&dispatch.msl.source);
    let mut promises = BTreeSet::new();
    let Some(function) = outline.entry_point(&dispatch.entry) else { return promises };
    let mut declarations = vec![&function.head];
    declarations.extend(&function.parameters);
    for outer in declarations.clone() {
        declarations.extend(outline.members_of(outer.type_name()).unwrap_or_default());
    }
    for (attribute, _) in declarations.iter().flat_map(|it| &it.attributes) {
        promises.extend(match *attribute {
            "early_fragment_tests" => Some("early fragment tests"),
            "invariant" => Some("an invariant position"),
            "raster_order_group" => Some("raster order"),
            "sample_id" | "sample_perspective" | "sample_no_perspective" => Some("a run for each sample"),
            _ => None,
        });
    }
    promises
}

/// The function for points has a size, which is 1 unless the shader writes another. The other has none.
fn with_point_size(outputs: &BTreeMap<OutputPlace, Number>, draws_points: bool) -> BTreeMap<OutputPlace, Number> {
    let mut expected = outputs.clone();
    for invocation in 0..STAGE_INVOCATIONS[0] {
        let size = OutputPlace { attribute: "point_size".to_owned(), component: 0, invocation };
        if draws_points {
            expected.entry(size).or_insert(Number::Float(1.0));
        } else {
            expected.remove(&size);
        }
    }
    expected
}

fn outputs(expected: &BTreeMap<OutputPlace, Number>, actual: &BTreeMap<OutputPlace, Number>) -> Vec<String> {
    let describe = |place: &OutputPlace, difference| {
        format!(
            "[[{}]] component {} of invocation {}: {difference}",
            place.attribute, place.component, place.invocation
        )
    };
    let mut differences = Vec::new();
    for (place, &wanted) in expected {
        match actual.get(place) {
            Some(&given) => differences.extend(differ(wanted, given).map(|it| describe(place, it))),
            // Both leave out some outputs that are declared and never written.
            None if is_zero(wanted) => {}
            None => differences.push(describe(place, format!("expected {wanted}, got nothing"))),
        }
    }
    // Further components of an output are padding.
    let known: BTreeSet<_> = expected.keys().map(|place| &place.attribute).collect();
    for (place, &given) in actual.iter().filter(|(place, _)| !known.contains(&place.attribute)) {
        if !is_zero(given) {
            differences.push(describe(place, format!("expected nothing, got {given}")));
        }
    }
    differences
}

fn texels(
    interface: &Interface,
    expected: &BTreeMap<TexelPlace, Number>,
    actual: &BTreeMap<TexelPlace, Number>,
) -> Vec<String> {
    let mut differences = Vec::new();
    for place in expected.keys().chain(actual.keys()).collect::<BTreeSet<_>>() {
        let holds = |first: u64, count: u32| (first..first + u64::from(count)).contains(&place.texture);
        let resource = interface.resources.iter().find(|it| holds(handle_id(it), element_count(it)));
        if resource.is_some_and(|it| place.channel >= channel_count(&it.kind)) {
            continue;
        }
        let difference = match (expected.get(place), actual.get(place)) {
            (Some(&wanted), Some(&given)) => differ(wanted, given),
            (Some(wanted), None) => Some(format!("expected {wanted}, got no write")),
            (None, _) => Some("expected no write".to_owned()),
        };
        let name = resource.map_or("an unknown texture", |it| &it.name);
        differences
            .extend(difference.map(|it| format!("`{name}` at {:?} channel {}: {it}", place.address, place.channel)));
    }
    differences
}

fn channel_count(kind: &ResourceKind) -> u32 {
    let ResourceKind::StorageTexture { format: Some(format), .. } = kind else { return 4 };
    let channels = format.name().trim_end_matches(char::is_alphabetic);
    channels.chars().filter(char::is_ascii_alphabetic).count() as u32
}

fn buffers(interface: &Interface, entry: usize, expected: &[Vec<u8>], actual: &[Vec<u8>]) -> Vec<String> {
    let mut differences = Vec::new();
    let mut pairs = expected.iter().zip(actual);
    for resource in inputs::resources(interface, entry) {
        let ResourceKind::Buffer { ty, .. } = &resource.kind else { continue };
        for (element, (expected, actual)) in pairs.by_ref().take(element_count(resource) as usize).enumerate() {
            if expected == actual {
                continue;
            }
            for leaf in gpu::leaves(ty, expected.len()) {
                let difference = leaf_difference(leaf, expected, actual);
                differences
                    .extend(difference.map(|it| format!("`{}`[{element}] byte {}: {it}", resource.name, leaf.offset)));
            }
        }
    }
    if let Some((expected, actual)) =
        pairs.next().filter(|(heap, ours)| heap.len() == inputs::HEAP_SIZE && heap != ours)
    {
        let words = (0..expected.len()).step_by(4).map(|offset| Leaf { offset, scalar: Scalar::U32, diagonal: None });
        for word in words {
            let difference = leaf_difference(word, expected, actual);
            differences.extend(difference.map(|it| format!("addressed byte {}: {it}", word.offset)));
        }
    }
    differences
}

/// SPIRV-Cross's stores may write padding, so it is held to what it was before the run.
fn padding(interface: &Interface, entry: usize, before: &Dispatch, after: &[Vec<u8>]) -> Vec<String> {
    let mut differences = Vec::new();
    let mut pairs = before.buffers.iter().map(|buffer| &buffer.bytes).zip(after);
    for resource in inputs::resources(interface, entry) {
        let is_view = |it: &&Resource| (it.set, it.binding) == (resource.set, resource.binding);
        // One view's padding may be another's member.
        let has_one_view = interface.resources.iter().filter(is_view).count() == 1;
        let ResourceKind::Buffer { ty, .. } = &resource.kind else { continue };
        for (before, after) in pairs.by_ref().take(element_count(resource) as usize) {
            if before == after || !has_one_view {
                continue;
            }
            let mut is_padding = vec![true; before.len()];
            for leaf in gpu::leaves(ty, before.len()) {
                is_padding[leaf.offset..][..leaf.scalar.size() as usize].fill(false);
            }
            let changed = (0..before.len()).filter(|&at| is_padding[at] && before[at] != after[at]);
            differences
                .extend(changed.map(|at| format!("`{}` byte {at}: expected the padding to stay", resource.name)));
        }
    }
    differences
}

fn leaf_difference(leaf: Leaf, expected: &[u8], actual: &[u8]) -> Option<String> {
    let [wanted, given] = [expected, actual].map(|buffer| leaf.bits(buffer));
    let single = |bits: u64| Number::Float(f32::from_bits(bits as u32));
    let half = |bits: u64| Number::Half(half::f16::from_bits(bits as u16).to_f32());
    match leaf.scalar {
        _ if wanted == given => None,
        Scalar::F32 => differ(single(wanted), single(given)),
        Scalar::F16 => differ(half(wanted), half(given)),
        _ => Some(format!("expected {wanted:#x}, got {given:#x}")),
    }
}

fn differ(wanted: Number, given: Number) -> Option<String> {
    let is_close = |wanted: f32, given: f32, tolerance: f32| {
        let is_near = (wanted - given).abs() <= tolerance * wanted.abs().clamp(1.0, f32::MAX);
        is_near || wanted.to_bits() == given.to_bits() || wanted.is_nan() && given.is_nan()
    };
    let agrees = match (wanted, given) {
        (Number::Float(wanted), Number::Float(given)) => is_close(wanted, given, FLOAT_TOLERANCE),
        (Number::Half(wanted) | Number::Float(wanted), Number::Half(given) | Number::Float(given)) => {
            is_close(wanted, given, HALF_TOLERANCE)
        }
        _ => wanted == given,
    };
    (!agrees).then(|| format!("expected {wanted}, got {given}"))
}

fn is_zero(number: Number) -> bool {
    matches!(number, Number::Half(0.0) | Number::Float(0.0) | Number::Signed(0) | Number::Unsigned(0))
}

fn is_nan(number: Number) -> bool {
    matches!(number, Number::Half(value) | Number::Float(value) if value.is_nan())
}

fn summarize(differences: Vec<String>) -> Result<(), String> {
    let count = differences.len();
    differences.into_iter().next().map_or(Ok(()), |first| Err(format!("{count} values differ, first {first}")))
}
