//! Finds the vertex and fragment stages that make a pipeline together.

use std::cmp::Ordering;

use super::resources::Conflict;
use super::{Entry, of_stage};
use crate::compiler::ir::{BuiltIn, Interpolation};
use crate::compiler::lists::{CollectVec, sort};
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
    Rate { input: &'e Leaf, output: &'e Leaf },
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
        match writers_that_fit(entries, &vertices, fragment, conflicts) {
            Ok(fit) => pairs.extend(fit.into_iter().map(|vertex| Pair { vertex, fragment })),
            Err(more) => errors.extend(more),
        }
    }
    sort(&mut pairs);
    errors.dedup();
    if errors.is_empty() { Ok(pairs) } else { Err(errors) }
}

/// Those of `writers` that write all that the entry point `index` reads.
///
/// # Errors
/// If there are some, and none does.
pub(super) fn writers_that_fit(
    entries: &[Entry<'_>],
    writers: &[usize],
    index: usize,
    conflicts: &[Conflict],
) -> Result<Vec<usize>, Vec<Diagnostic>> {
    let reader = &entries[index];
    let (mut fit, mut unfit) = (Vec::new(), Vec::new());
    for &earlier in writers {
        let writer = &entries[earlier];
        let read = reader.io.inputs.iter().filter(|input| input.is_active && input.io.location.is_some());
        let mut mismatches = read.filter_map(|input| mismatch(writer, reader, input)).collect_vec();
        mismatches.extend(missing_clip_distances(writer, reader));
        mismatches.extend(conflicts.iter().filter(|conflict| conflict.parts([earlier, index])).map(Mismatch::Binding));
        if mismatches.is_empty() {
            fit.push(earlier);
        } else {
            unfit.push((writer, mismatches));
        }
    }
    match &unfit[..] {
        _ if unfit.is_empty() || !fit.is_empty() => Ok(fit),
        [(writer, mismatches)] => Err(mismatches.iter().map(|it| it.describe(writer, reader)).collect_vec()),
        several => Err(vec![fits_none(reader, several)]),
    }
}

/// The output that an input reads: the one with its semantic, or else the one at its location.
pub(super) fn source<'e>(writer: &'e Entry<'_>, input: &Leaf) -> Option<&'e Leaf> {
    let mut outputs = writer.io.outputs.iter().filter(|output| output.io.location.is_some());
    match semantic_to_meet(writer, input) {
        Some(semantic) => outputs.find(|output| output.semantic.as_ref() == Some(semantic)),
        None => outputs.find(|output| output.io.location == input.io.location),
    }
}

/// A location that the user wrote wins, and a language without semantics has only locations.
fn semantic_to_meet<'l>(writer: &Entry<'_>, input: &'l Leaf) -> Option<&'l Semantic> {
    let mut outputs = writer.io.outputs.iter().filter(|output| output.io.location.is_some()).peekable();
    let has_semantics = outputs.peek().is_none() || outputs.any(|output| output.semantic.is_some());
    input.semantic.as_ref().filter(|_| input.io.has_implicit_location && has_semantics)
}

fn mismatch<'e>(writer: &'e Entry<'_>, reader: &Entry<'_>, input: &'e Leaf) -> Option<Mismatch<'e>> {
    let Some(output) = source(writer, input) else { return Some(Mismatch::NoOutput { input }) };
    // GLSL may put several outputs at one location, each in some of its components.
    let at_location = || writer.io.outputs.iter().filter(|other| other.io.location == output.io.location);
    if !at_location().any(|other| other.is_active) {
        return Some(Mismatch::NeverWritten { input, output });
    }

    let (scalar, len) = reader.module.numeric(input.ty);
    let read_end = Some(input.io.component + len);
    let written_end = at_location().map(|other| other.io.component + writer.module.numeric(other.ty).1).max();
    // An input that is narrower than its output is widened, unless it must stay as it is declared.
    let can_widen = !reader.is_verbatim() && reader.point.stage.is_portable() && writer.point.stage.is_portable();
    let is_covered = match written_end.cmp(&read_end) {
        Ordering::Greater => {
            can_widen
                || at_location().any(|other| Some(other.io.component + writer.module.numeric(other.ty).1) == read_end)
        }
        order => order.is_eq(),
    };
    let rate = |leaf: &Leaf| (leaf.io.is_patch, leaf.io.is_per_primitive);
    if rate(input) != rate(output) {
        return Some(Mismatch::Rate { input, output });
    }
    if scalar != writer.module.numeric(output.ty).0 || !is_covered {
        return Some(Mismatch::Type { input, output });
    }
    // Likewise an output takes the interpolation of its reader.
    if writer.is_verbatim() && input.interpolation(reader.module) != output.interpolation(writer.module) {
        return Some(Mismatch::Interpolation { input, output });
    }
    None
}

fn missing_clip_distances<'e>(writer: &Entry<'_>, reader: &'e Entry<'_>) -> Option<Mismatch<'e>> {
    let is_clip_distance = |leaf: &&Leaf| leaf.is_active && leaf.io.built_in == Some(BuiltIn::ClipDistance);
    let input = reader.io.inputs.iter().find(is_clip_distance)?;
    let written =
        writer.io.outputs.iter().find(is_clip_distance).and_then(|output| writer.module.part_count(output.ty));
    (written < reader.module.part_count(input.ty)).then_some(Mismatch::ClipDistances { input })
}

impl Mismatch<'_> {
    fn describe(&self, writer: &Entry<'_>, reader: &Entry<'_>) -> Diagnostic {
        let (earlier, later) = (writer.point.stage.description(), reader.point.stage.description());
        let meets_by_name = |input: &Leaf| input.io.has_implicit_location && writer.facts.opengl.is_some();
        let reads = |input: &Leaf, how: &str| {
            let what = match semantic_to_meet(writer, input) {
                Some(semantic) => format!("the semantic {semantic}"),
                None if meets_by_name(input) => format!("`{}`", input.name),
                None => format!("`{}` at location {}", input.name, input.io.location.unwrap_or_default()),
            };
            Diagnostic::new(format!("{later} reads {what}{how}")).at(place_of(writer, reader, input))
        };
        let never_written = |input| {
            reads(input, &format!(", which {earlier} never writes"))
                .help(format!("write it in {earlier}, or stop reading it"))
        };
        let with_output = |error: Diagnostic, output: &Leaf, how: &str| {
            error.and_at(writer.location_of(output.variable), format!("`{}` {how}", output.name))
        };
        match *self {
            Self::NoOutput { input } => {
                let remark = match semantic_to_meet(writer, input) {
                    Some(_) => "no output of this stage has that semantic".to_owned(),
                    None if meets_by_name(input) => "no output of this stage has that name".to_owned(),
                    None => format!("this stage has no output at location {}", input.io.location.unwrap_or_default()),
                };
                never_written(input).and_at(writer.location(), remark)
            }
            Self::NeverWritten { input, output } => {
                with_output(never_written(input), output, "is declared here, and never assigned")
            }
            Self::Type { input, output } => {
                let (read, written) =
                    (type_name(reader.module.numeric(input.ty)), type_name(writer.module.numeric(output.ty)));
                let error = reads(input, &format!(" as {read}, which is not the type that is written"));
                with_output(error, output, &format!("is written as {written}"))
                    .help("declare it with one type in both stages")
            }
            Self::Interpolation { input, output } => {
                let (read, written) =
                    (attribute(input.interpolation(reader.module)), attribute(output.interpolation(writer.module)));
                let error = reads(input, &format!(" with `{read}`, which is not how it is written"));
                with_output(error, output, &format!("is written with `{written}`"))
                    .help("give it one interpolation in both stages, as WebGPU demands")
            }
            Self::Rate { input, output } => {
                let rate = |leaf: &Leaf| match (leaf.io.is_patch, leaf.io.is_per_primitive) {
                    (true, _) => "for each patch",
                    (_, true) => "for each primitive",
                    _ => "for each vertex",
                };
                let error = reads(input, &format!(" {}, which is not how it is written", rate(input)));
                with_output(error, output, &format!("is written {}", rate(output)))
                    .help("qualify it alike in both stages")
            }
            Self::ClipDistances { input } => {
                Diagnostic::new(format!("{later} reads clip distances that {earlier} never writes"))
                    .at(reader.location_of(input.variable))
                    .and_at(writer.location(), "this stage writes fewer, or none")
                    .help(format!("write as many in {earlier}, or stop reading them"))
            }
            Self::Binding(conflict) => conflict.error.clone(),
        }
    }
}

/// The input's declaration, or its first use if the output is declared there too.
fn place_of(writer: &Entry<'_>, reader: &Entry<'_>, input: &Leaf) -> Location {
    let declared = reader.location_of(input.variable);
    let is_shared = source(writer, input).is_some_and(|output| writer.location_of(output.variable) == declared);
    match reader.usage.get(input.variable) {
        Some(used) if is_shared && used.line.is_known() => reader.module.location(used.line),
        _ => declared,
    }
}

fn fits_none(reader: &Entry<'_>, unfit: &[(&Entry<'_>, Vec<Mismatch<'_>>)]) -> Diagnostic {
    let mut error = Diagnostic::new(format!(
        "{} `{}` fits no {} stage",
        reader.point.stage.description(),
        reader.point.name,
        unfit[0].0.point.stage.name()
    ))
    .at(reader.location())
    .help("let one of them write all that it reads, or move it to another program");
    for (writer, mismatches) in unfit {
        let reason = mismatches[0].describe(writer, reader).message;
        error = error.and_at(writer.location(), format!("with `{}`, {reason}", writer.point.name));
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
