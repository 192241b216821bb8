//! Finds the vertex and fragment stages that make a pipeline together.

use super::resources::Conflict;
use super::{Entry, of_stage};
use crate::compiler::ir::Interpolation;
use crate::compiler::model::{Pair, Stage};
use crate::compiler::reflect::{Leaf, Semantic};
use crate::compiler::{Diagnostic, Location};
use crate::layout::Scalar;

/// The pairs that fit. A vertex stage needs no partner, since it can draw depth alone.
///
/// # Errors
/// For each fragment stage that fits none of the program's vertex stages.
pub(super) fn fitting(entries: &[Entry<'_>], conflicts: &[Conflict]) -> Result<Vec<Pair>, Vec<Diagnostic>> {
    let vertices = of_stage(entries, Stage::Vertex);
    let (mut pairs, mut errors) = (Vec::new(), Vec::new());
    for fragment in of_stage(entries, Stage::Fragment) {
        let mut unfit = Vec::new();
        for &vertex in &vertices {
            let pair = Pair { vertex, fragment };
            let mut reasons = mismatches(&entries[vertex], &entries[fragment]);
            for conflict in conflicts.iter().filter(|conflict| conflict.parts(pair)) {
                reasons.push(conflict.error.clone());
            }
            if reasons.is_empty() {
                pairs.push(pair);
            } else {
                unfit.push((&entries[vertex], reasons));
            }
        }
        if unfit.len() < vertices.len() {
            continue;
        }
        match &mut unfit[..] {
            [] => {}
            [(_, reasons)] => errors.append(reasons),
            several => errors.push(fits_none(&entries[fragment], several)),
        }
    }
    pairs.sort_unstable();
    errors.dedup();
    if errors.is_empty() { Ok(pairs) } else { Err(errors) }
}

/// The output that an input reads: the one with its semantic, or else the one at its location.
pub(super) fn source<'e>(vertex: &'e Entry<'_>, input: &Leaf) -> Option<&'e Leaf> {
    let mut outputs = vertex.io.outputs.iter().filter(|output| output.io.location.is_some());
    match semantic_to_meet(vertex, input) {
        Some(semantic) => outputs.find(|output| output.semantic.as_ref() == Some(semantic)),
        None => outputs.find(|output| output.io.location == input.io.location),
    }
}

/// A location that the user wrote wins, and a language without semantics has only locations.
fn semantic_to_meet<'l>(vertex: &Entry<'_>, input: &'l Leaf) -> Option<&'l Semantic> {
    let mut outputs = vertex.io.outputs.iter().filter(|output| output.io.location.is_some()).peekable();
    let has_semantics = outputs.peek().is_none() || outputs.any(|output| output.semantic.is_some());
    input.semantic.as_ref().filter(|_| input.io.has_implicit_location && has_semantics)
}

fn mismatches(vertex: &Entry<'_>, fragment: &Entry<'_>) -> Vec<Diagnostic> {
    let needed = fragment.io.inputs.iter().filter(|input| input.is_active && input.io.location.is_some());
    needed.filter_map(|input| check(vertex, fragment, input).err()).collect()
}

fn check(vertex: &Entry<'_>, fragment: &Entry<'_>, input: &Leaf) -> Result<(), Diagnostic> {
    let location = input.io.location.unwrap_or_default();
    let (what, absence) = match semantic_to_meet(vertex, input) {
        Some(semantic) => (format!("the semantic {semantic}"), "no output of this stage has that semantic".to_owned()),
        None => (
            format!("`{}` at location {location}", input.name),
            format!("this stage has no output at location {location}"),
        ),
    };
    let error = |how: &str| {
        Diagnostic::new(format!("the fragment stage reads {what}{how}")).at(place_of(vertex, fragment, input))
    };
    let never_written =
        || error(", which the vertex stage never writes").help("write it in the vertex shader, or stop reading it");

    let Some(output) = source(vertex, input) else {
        return Err(never_written().and_at(vertex.location(), absence));
    };
    let remark = |how: String| format!("`{}` {how}", output.name);
    let declared = || vertex.location_of(output.variable);
    // GLSL may put several outputs at one location, each in some of its components.
    let at_location = || vertex.io.outputs.iter().filter(|other| other.io.location == output.io.location);
    if !at_location().any(|other| other.is_active) {
        return Err(never_written().and_at(declared(), remark("is declared here, and never assigned".to_owned())));
    }

    let (read, written) = (fragment.module.numeric(input.ty), vertex.module.numeric(output.ty));
    let read_end = input.io.component + read.1;
    let written_end = at_location().map(|other| other.io.component + vertex.module.numeric(other.ty).1).max();
    // An input that is narrower than its output is widened, unless it is the user's own text.
    let is_covered = written_end == Some(read_end) || written_end > Some(read_end) && !fragment.is_verbatim();
    if read.0 != written.0 || !is_covered {
        return Err(error(&format!(" as {}, which is not the type that is written", type_name(read)))
            .and_at(declared(), remark(format!("is written as {}", type_name(written))))
            .help("declare it with one type in both stages"));
    }

    // Likewise an output takes the interpolation of its reader.
    let (read, written) = (input.interpolation(fragment.module), output.interpolation(vertex.module));
    if vertex.is_verbatim() && read != written {
        return Err(error(&format!(" with `{}`, which is not how it is written", attribute(read)))
            .and_at(declared(), remark(format!("is written with `{}`", attribute(written))))
            .help("give it one interpolation in both stages, as WebGPU demands"));
    }
    Ok(())
}

/// The input's declaration, or its first use if the output is declared there too.
fn place_of(vertex: &Entry<'_>, fragment: &Entry<'_>, input: &Leaf) -> Location {
    let declared = fragment.location_of(input.variable);
    let is_shared = source(vertex, input).is_some_and(|output| vertex.location_of(output.variable) == declared);
    match fragment.usage.get(input.variable) {
        Some(used) if is_shared && used.line.is_known() => fragment.module.location(used.line),
        _ => declared,
    }
}

fn fits_none(fragment: &Entry<'_>, unfit: &[(&Entry<'_>, Vec<Diagnostic>)]) -> Diagnostic {
    let mut error = Diagnostic::new(format!("the fragment stage `{}` fits no vertex stage", fragment.point.name))
        .at(fragment.location())
        .help("let one of them write all that it reads, or move it to another program");
    for (vertex, reasons) in unfit {
        error = error.and_at(vertex.location(), format!("with `{}`, {}", vertex.point.name, reasons[0].message));
    }
    error
}

fn type_name((scalar, len): (Scalar, u32)) -> String {
    if len == 1 { scalar.name().to_owned() } else { format!("vec{len}<{}>", scalar.name()) }
}

fn attribute(interpolation: Interpolation) -> String {
    if interpolation.flat {
        return format!("@interpolate(flat, {})", if interpolation.either { "either" } else { "first" });
    }
    let kind = if interpolation.linear { "linear" } else { "perspective" };
    let sampling = match (interpolation.sample, interpolation.centroid) {
        (true, _) => "sample",
        (false, true) => "centroid",
        (false, false) => "center",
    };
    format!("@interpolate({kind}, {sampling})")
}
