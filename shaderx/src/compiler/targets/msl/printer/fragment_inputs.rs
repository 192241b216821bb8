//! The inputs of a fragment function that are more than an attribute: those of one sample, those
//! that are interpolated at chosen points or not at all, and clip distances.

use super::entry_points::Inputs;
use super::stage_io::Slot;
use super::{Printer, vertex_functions};
use crate::compiler::ir::{BuiltIn, Inst, Interpolation, Math, ValueId};
use crate::compiler::passes::interface::is_per_sample;
use crate::compiler::text::values::{Expr, Precedence};

/// Such an input has two names in every function: one for its own value, and one for its `interpolant`.
pub(super) fn name_interpolants(p: &mut Printer<'_>) {
    let module = p.module;
    module.visit(|inst| {
        if let Some(input) = inst.interpolant().filter(|input| !p.dialect.interpolants.contains_key(input)) {
            let interpolant = p.names.global(&format!("{}_interpolant", p.name_of(input)));
            p.renamed_parameters.insert(input, format!("{}, {interpolant}", p.name_of(input)));
            p.dialect.interpolants.insert(input, interpolant);
        }
    });
}

/// What a plain function declares in order to use an input.
pub(super) fn parameters(p: &mut Printer<'_>, input: ValueId) -> String {
    let value = format!("{} {}", p.type_name(p.module.pointee(input)), p.name_of(input));
    match p.dialect.interpolants.get(&input).cloned() {
        Some(interpolant) => format!("{value}, thread {}& {interpolant}", interpolant_type(p, input)),
        None => value,
    }
}

fn interpolant_type(p: &mut Printer<'_>, input: ValueId) -> String {
    p.require((2, 3));
    let global = p.module.global(input);
    let perspective = if global.io.interpolation.linear { "no_perspective" } else { "perspective" };
    format!("interpolant<{}, interpolation::{perspective}>", p.type_name(global.ty))
}

/// `interpolateAtCentroid` and its kin.
pub(super) fn interpolate(p: &mut Printer<'_>, function: Math, inst: &Inst) -> Expr {
    p.operands.any_at_run_time = true;
    let [input] = inst.operands();
    let call = match (function, &inst.args[1..]) {
        (Math::InterpolateAtSample, &[sample]) => format!("interpolate_at_sample(uint({}))", p.value(sample)),
        // Metal measures from the pixel's corner, and allows only the sixteenths below 1.
        (Math::InterpolateAtOffset, &[offset]) => {
            let offset = p.operand(offset, Precedence::Sum);
            format!("interpolate_at_offset(clamp({offset} + 0.5f, float2(0.0f), float2(0.9375f)))")
        }
        (Math::InterpolateAtCentroid, []) => "interpolate_at_centroid()".to_owned(),
        (other, _) => p.unsupported(other).to_owned(),
    };
    Expr::primary(format!("{}.{call}", p.dialect.interpolants[&input]))
}

/// Adds what these `variables` need to `inputs`, and returns those that need an attribute of their own.
pub(super) fn add(p: &mut Printer<'_>, variables: &[ValueId], stage_in: &str, inputs: &mut Inputs) -> Vec<ValueId> {
    let module = p.module;
    let is_shaded = variables.iter().any(|&id| is_per_sample(&module.global(id).io));
    let mut sample = Sample { is_shaded, index: None };
    if let Some(&index) = variables.iter().find(|&&id| module.global(id).io.built_in == Some(BuiltIn::SampleId)) {
        sample.index = Some(p.name_of(index));
    }
    let mut plain = Vec::new();
    for &id in variables {
        let (io, name) = (&module.global(id).io, p.name_of(id));
        let is_beside = |other: &&ValueId| io.location.is_some() && module.global(**other).io.location == io.location;
        let per_vertex = variables.iter().filter(is_beside).find(|&&other| module.global(other).io.vertex.is_some());
        match (io.built_in, per_vertex) {
            (_, Some(&first)) => add_per_vertex(p, id, first, stage_in, inputs),
            _ if p.dialect.interpolants.contains_key(&id) => add_interpolant(p, id, &mut sample, stage_in, inputs),
            (Some(BuiltIn::ClipDistance), _) => add_clip_distances(p, id, stage_in, inputs),
            (Some(BuiltIn::SamplePosition), _) => {
                let index = sample.index(p, inputs);
                inputs.prologue.push(format!("float2 {name} = get_sample_position({index});"));
            }
            // Metal gives the centre of the pixel, which is what WGSL defines.
            (Some(BuiltIn::FragCoord), _) if sample.is_shaded && p.context.facts.verbatim.is_none() => {
                let index = sample.index(p, inputs);
                inputs.prologue.push(format!("{name}.xy += get_sample_position({index}) - 0.5f;"));
                plain.push(id);
            }
            // Metal gives the coverage of the whole pixel.
            (Some(BuiltIn::SampleMask), _) if sample.is_shaded => {
                let index = sample.index(p, inputs);
                inputs.prologue.push(format!("{name} &= 1u << {index};"));
                plain.push(id);
            }
            _ => plain.push(id),
        }
    }
    plain
}

/// The sample that a fragment function runs for.
struct Sample {
    /// It runs for each sample, and not once for the pixel.
    is_shaded: bool,
    /// The parameter with the sample's index, if there is one so far.
    index: Option<String>,
}

impl Sample {
    fn index(&mut self, p: &mut Printer<'_>, inputs: &mut Inputs) -> String {
        let add_parameter = || {
            let name = p.names.local(Some("sample_id"));
            inputs.params.push(Slot::new("uint", name.clone(), "sample_id"));
            name
        };
        self.index.get_or_insert_with(add_parameter).clone()
    }
}

fn varying(p: &Printer<'_>, input: ValueId, ty: &str) -> Slot {
    Slot::new(ty, p.name_of(input), &format!("user(locn{})", p.module.global(input).io.location.unwrap_or(0)))
}

fn add_interpolant(p: &mut Printer<'_>, input: ValueId, sample: &mut Sample, stage_in: &str, inputs: &mut Inputs) {
    let (ty, name, interpolant) =
        (interpolant_type(p, input), p.name_of(input), p.dialect.interpolants[&input].clone());
    let own_point = match p.module.global(input).io.interpolation {
        Interpolation { sample: true, .. } => format!("sample({})", sample.index(p, inputs)),
        Interpolation { centroid: true, .. } => "centroid()".to_owned(),
        Interpolation { .. } => "center()".to_owned(),
    };
    let value_type = p.type_name(p.module.pointee(input));
    inputs.members.push(varying(p, input, &ty));
    inputs.prologue.push(format!("thread {ty}& {interpolant} = {stage_in}.{name};"));
    inputs.prologue.push(format!("{value_type} {name} = {interpolant}.interpolate_at_{own_point};"));
}

/// The inputs at one location share the member of the `first` that is of one vertex. A flat one is of vertex 0.
fn add_per_vertex(p: &mut Printer<'_>, input: ValueId, first: ValueId, stage_in: &str, inputs: &mut Inputs) {
    p.require((4, 0));
    let global = p.module.global(input);
    if global.io.vertex.is_none() && !global.io.interpolation.flat {
        p.line = p.module.declaration_line(input);
        p.refuse(
            "one input both interpolated and for each vertex",
            "weigh its vertices by the barycentric coordinates",
        );
    }
    let ty = p.type_name(global.ty);
    if input == first {
        inputs.members.push(varying(p, input, &format!("vertex_value<{ty}>")));
    }
    let vertex = ["first", "second", "third"][global.io.vertex.unwrap_or(0) as usize];
    let (name, member) = (p.name_of(input), p.name_of(first));
    inputs.prologue.push(format!("{ty} {name} = {stage_in}.{member}.get(vertex_index::{vertex});"));
}

fn add_clip_distances(p: &mut Printer<'_>, input: ValueId, stage_in: &str, inputs: &mut Inputs) {
    let ty = p.module.pointee(input);
    let mut elements = Vec::new();
    for index in 0..p.module.part_count(ty).unwrap_or(0) {
        let varying = vertex_functions::clip_varying(index);
        elements.push(format!("{stage_in}.{}", varying.name));
        inputs.members.push(varying);
    }
    inputs.prologue.push(format!("{} {} = {{{}}};", p.type_name(ty), p.name_of(input), elements.join(", ")));
}
