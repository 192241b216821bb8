//! Finds the vertex and fragment stages that make a pipeline together.

use super::resources::Conflict;
use super::{Entry, of_stage};
use crate::compiler::ir::{BuiltIn, Interpolation};
use crate::compiler::model::{Pair, Stage};
use crate::compiler::reflect::{Leaf, Semantic};
use crate::compiler::{Diagnostic, Location};
use crate::layout::Scalar;

/// Why a pair does not fit. Most are never reported, and finding their lines takes time.
enum Mismatch<'e> {
    NoOutput { input: &'e Leaf },
    NeverWritten { input: &'e Leaf, output: &'e Leaf },
    Type { input: &'e Leaf, output: &'e Leaf },
    Interpolation { input: &'e Leaf, output: &'e Leaf },
    ClipDistances { input: &'e Leaf },
    Binding(&'e Conflict),
}

/// The pairs that fit. A vertex stage needs no partner, since it can draw depth alone.
///
/// # Errors
/// For each fragment stage that fits none of the program's vertex stages.
pub(super) fn fitting(entries: &[Entry<'_>], conflicts: &[Conflict]) -> Result<Vec<Pair>, Vec<Diagnostic>> {
    let vertices = of_stage(entries, Stage::Vertex);
    let (mut pairs, mut errors) = (Vec::new(), Vec::new());
    for fragment in of_stage(entries, Stage::Fragment) {
        let reader = &entries[fragment];
        let mut unfit = Vec::new();
        for &vertex in &vertices {
            let (pair, writer) = (Pair { vertex, fragment }, &entries[vertex]);
            let read = reader.io.inputs.iter().filter(|input| input.is_active && input.io.location.is_some());
            let mut mismatches: Vec<_> = read.filter_map(|input| mismatch(writer, reader, input)).collect();
            mismatches.extend(missing_clip_distances(writer, reader));
            mismatches.extend(conflicts.iter().filter(|conflict| conflict.parts(pair)).map(Mismatch::Binding));
            if mismatches.is_empty() {
                pairs.push(pair);
            } else {
                unfit.push((writer, mismatches));
            }
        }
        if unfit.len() < vertices.len() {
            continue;
        }
        match &unfit[..] {
            [] => {}
            [(writer, mismatches)] => errors.extend(mismatches.iter().map(|it| it.describe(writer, reader))),
            several => errors.push(fits_none(reader, several)),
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

fn mismatch<'e>(vertex: &'e Entry<'_>, fragment: &Entry<'_>, input: &'e Leaf) -> Option<Mismatch<'e>> {
    let Some(output) = source(vertex, input) else { return Some(Mismatch::NoOutput { input }) };
    // GLSL may put several outputs at one location, each in some of its components.
    let at_location = || vertex.io.outputs.iter().filter(|other| other.io.location == output.io.location);
    if !at_location().any(|other| other.is_active) {
        return Some(Mismatch::NeverWritten { input, output });
    }

    let (scalar, len) = fragment.module.numeric(input.ty);
    let read_end = Some(input.io.component + len);
    let written_end = at_location().map(|other| other.io.component + vertex.module.numeric(other.ty).1).max();
    // An input that is narrower than its output is widened, unless it is the user's own text.
    let is_covered = written_end == read_end || written_end > read_end && !fragment.is_verbatim();
    if scalar != vertex.module.numeric(output.ty).0 || !is_covered {
        return Some(Mismatch::Type { input, output });
    }
    // Likewise an output takes the interpolation of its reader.
    if vertex.is_verbatim() && input.interpolation(fragment.module) != output.interpolation(vertex.module) {
        return Some(Mismatch::Interpolation { input, output });
    }
    None
}

fn missing_clip_distances<'e>(vertex: &Entry<'_>, fragment: &'e Entry<'_>) -> Option<Mismatch<'e>> {
    let is_clip_distance = |leaf: &&Leaf| leaf.is_active && leaf.io.built_in == Some(BuiltIn::ClipDistance);
    let input = fragment.io.inputs.iter().find(is_clip_distance)?;
    let written =
        vertex.io.outputs.iter().find(is_clip_distance).and_then(|output| vertex.module.part_count(output.ty));
    (written < fragment.module.part_count(input.ty)).then_some(Mismatch::ClipDistances { input })
}

impl Mismatch<'_> {
    fn describe(&self, vertex: &Entry<'_>, fragment: &Entry<'_>) -> Diagnostic {
        let meets_by_name = |input: &Leaf| input.io.has_implicit_location && vertex.facts.opengl.is_some();
        let reads = |input: &Leaf, how: &str| {
            let what = match semantic_to_meet(vertex, input) {
                Some(semantic) => format!("the semantic {semantic}"),
                None if meets_by_name(input) => format!("`{}`", input.name),
                None => format!("`{}` at location {}", input.name, input.io.location.unwrap_or_default()),
            };
            Diagnostic::new(format!("the fragment stage reads {what}{how}")).at(place_of(vertex, fragment, input))
        };
        let never_written = |input| {
            reads(input, ", which the vertex stage never writes")
                .help("write it in the vertex shader, or stop reading it")
        };
        let with_output = |error: Diagnostic, output: &Leaf, how: &str| {
            error.and_at(vertex.location_of(output.variable), format!("`{}` {how}", output.name))
        };
        match *self {
            Self::NoOutput { input } => {
                let remark = match semantic_to_meet(vertex, input) {
                    Some(_) => "no output of this stage has that semantic".to_owned(),
                    None if meets_by_name(input) => "no output of this stage has that name".to_owned(),
                    None => format!("this stage has no output at location {}", input.io.location.unwrap_or_default()),
                };
                never_written(input).and_at(vertex.location(), remark)
            }
            Self::NeverWritten { input, output } => {
                with_output(never_written(input), output, "is declared here, and never assigned")
            }
            Self::Type { input, output } => {
                let (read, written) =
                    (type_name(fragment.module.numeric(input.ty)), type_name(vertex.module.numeric(output.ty)));
                let error = reads(input, &format!(" as {read}, which is not the type that is written"));
                with_output(error, output, &format!("is written as {written}"))
                    .help("declare it with one type in both stages")
            }
            Self::Interpolation { input, output } => {
                let (read, written) =
                    (attribute(input.interpolation(fragment.module)), attribute(output.interpolation(vertex.module)));
                let error = reads(input, &format!(" with `{read}`, which is not how it is written"));
                with_output(error, output, &format!("is written with `{written}`"))
                    .help("give it one interpolation in both stages, as WebGPU demands")
            }
            Self::ClipDistances { input } => {
                Diagnostic::new("the fragment stage reads clip distances that the vertex stage never writes")
                    .at(fragment.location_of(input.variable))
                    .and_at(vertex.location(), "this stage writes fewer, or none")
                    .help("write as many in the vertex shader, or stop reading them")
            }
            Self::Binding(conflict) => conflict.error.clone(),
        }
    }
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

fn fits_none(fragment: &Entry<'_>, unfit: &[(&Entry<'_>, Vec<Mismatch<'_>>)]) -> Diagnostic {
    let mut error = Diagnostic::new(format!("the fragment stage `{}` fits no vertex stage", fragment.point.name))
        .at(fragment.location())
        .help("let one of them write all that it reads, or move it to another program");
    for (vertex, mismatches) in unfit {
        let reason = mismatches[0].describe(vertex, fragment).message;
        error = error.and_at(vertex.location(), format!("with `{}`, {reason}", vertex.point.name));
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
