//! Fits a fragment stage's inputs to the vertex stage's outputs.

use super::{Entry, Unit};
use crate::compiler::ir::{Id, Interpolation, Module, StorageClass};
use crate::compiler::model::{Stage, Varying};
use crate::compiler::reflect::{self, Leaf, Port, Ports};
use crate::compiler::{Diagnostic, Location};

pub(super) struct LinkedStage {
    pub ports: Ports,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// The leaves, each with whether it is active.
    input_leaves: Vec<(Leaf, bool)>,
    output_leaves: Vec<(Leaf, bool)>,
}

pub(super) fn link(
    units: &mut [Unit],
    entries: &[Entry],
    pair: Option<(usize, usize)>,
) -> Result<Vec<LinkedStage>, Vec<Diagnostic>> {
    let module_of = |entry: usize| entries[entry].unit;
    if let Some((vertex, fragment)) = pair {
        let moves = match_semantics(units, &entries[vertex], &entries[fragment])?;
        for (variable, location) in moves {
            units[module_of(fragment)].module.edit_global(variable, |global| global.io.location = Some(location));
        }
    }
    let stages = entries.iter().map(|entry| stage(&units[entry.unit], entry));
    let mut stages = stages.collect::<Result<Vec<_>, _>>().map_err(|error| vec![error])?;
    let Some((vertex, fragment)) = pair else { return Ok(stages) };
    let (writer, reader) = (&units[module_of(vertex)].module, &units[module_of(fragment)].module);
    let read = stages[fragment].input_leaves.iter().filter(|(leaf, active)| *active && leaf.io.location.is_some());
    let errors: Vec<Diagnostic> = read
        .filter_map(|(leaf, _)| mismatch(reader, leaf, writer, &entries[vertex], &stages[vertex].output_leaves))
        .collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    // WebGPU and Metal want both sides alike. The writer decides the width, the reader the rest.
    let mut inputs = std::mem::take(&mut stages[fragment].ports.inputs);
    for input in &mut inputs {
        for output in stages[vertex].ports.outputs.iter_mut().filter(|output| output.location == input.location) {
            output.len = output.len.max(input.len);
            (input.len, output.interpolation) = (output.len, input.interpolation);
        }
    }
    stages[fragment].ports.inputs = inputs;
    Ok(stages)
}

fn stage(Unit { module, facts, .. }: &Unit, entry: &Entry) -> Result<LinkedStage, Diagnostic> {
    let leaves_of = |class: StorageClass| {
        let mut all = Vec::new();
        for &variable in entry.point.interface.iter().filter(|&&variable| module.global(variable).class == class) {
            let is_active = |leaf: &Leaf| {
                entry.usage.touches(variable, &leaf.path) || module.global(variable).initializer.is_some()
            };
            all.extend(
                reflect::leaves(module, variable)?
                    .into_iter()
                    .map(|leaf| (is_active(&leaf), leaf))
                    .map(|(a, leaf)| (leaf, a)),
            );
        }
        Ok::<_, Diagnostic>(all)
    };
    let (input_leaves, output_leaves) = (leaves_of(StorageClass::Input)?, leaves_of(StorageClass::Output)?);
    let is_vertex = entry.point.stage == Stage::Vertex;
    let all_ports = |leaves: &[(Leaf, bool)]| reflect::ports(module, leaves.iter().map(|(leaf, _)| leaf));
    let is_active =
        |leaves: &[(Leaf, bool)], port: &Port| leaves.iter().any(|(leaf, active)| *active && leaf.is_at(port));
    let mut ports = Ports { inputs: all_ports(&input_leaves)?, outputs: all_ports(&output_leaves)? };
    let inputs = reflect::varyings(module, facts, &input_leaves, is_vertex.then_some(&ports.inputs));
    ports.inputs.retain(|port| is_active(&input_leaves, port));
    if is_vertex {
        ports.inputs.iter_mut().for_each(|port| port.interpolation = Interpolation::default());
    } else {
        ports.outputs.retain(|port| port.blend_source.is_some() || is_active(&output_leaves, port));
        // WebGPU and Metal want a value for every channel of the attachment.
        ports.outputs.iter_mut().for_each(|port| (port.len, port.interpolation) = (4, Interpolation::default()));
    }
    let outputs = reflect::varyings(module, facts, &output_leaves, None);
    Ok(LinkedStage { ports, inputs, outputs, input_leaves, output_leaves })
}

fn declared_at(module: &Module, variable: Id) -> Location {
    module.location(module.declaration_line(variable))
}

fn entry_at(module: &Module, entry: &Entry) -> Location {
    let function = module.functions.iter().find(|function| function.id == entry.point.function);
    module.location(function.map(|function| function.line()).unwrap_or_default())
}

fn never_written(reader: &Module, variable: Id, what: &str) -> Diagnostic {
    Diagnostic::new(format!("the fragment stage reads {what}, which the vertex stage never writes"))
        .at(declared_at(reader, variable))
        .help("write it in the vertex shader, or stop reading it")
}

fn mismatch(
    reader: &Module,
    input: &Leaf,
    writer: &Module,
    vertex: &Entry,
    outputs: &[(Leaf, bool)],
) -> Option<Diagnostic> {
    let location = input.io.location?;
    let what = format!("`{}` at location {location}", input.name);
    let (scalar, len) = reader.numeric(input.ty);
    let peers: Vec<&(Leaf, bool)> = outputs.iter().filter(|(output, _)| output.io.location == Some(location)).collect();
    let Some((output, _)) = peers.first() else {
        let remark = format!("this stage has no output at location {location}");
        return Some(never_written(reader, input.variable, &what).and_at(entry_at(writer, vertex), remark));
    };
    let declared = || declared_at(writer, output.variable);
    if !peers.iter().any(|(_, written)| *written) {
        let remark = format!("`{}` is declared here, and never assigned", output.name);
        return Some(never_written(reader, input.variable, &what).and_at(declared(), remark));
    }
    let (written_scalar, written_len) = writer.numeric(output.ty);
    let end = peers.iter().map(|(peer, _)| peer.io.component + writer.numeric(peer.ty).1).max()?;
    let spell = |scalar: crate::layout::Scalar, len: u32| match len {
        1 => scalar.name().to_owned(),
        _ => format!("vec{len}<{}>", scalar.name()),
    };
    (written_scalar != scalar || end < input.io.component + len).then(|| {
        Diagnostic::new(format!(
            "the fragment stage reads {what} as {}, which is not the type that is written",
            spell(scalar, len)
        ))
        .at(declared_at(reader, input.variable))
        .and_at(declared(), format!("`{}` is written as {}", output.name, spell(written_scalar, written_len)))
        .help("declare it with one type in both stages")
    })
}

/// `TEXCOORD` and `texcoord0` are one semantic.
fn split_semantic(semantic: &str) -> (String, u32) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (name.to_ascii_uppercase(), semantic[name.len()..].parse().unwrap_or(0))
}

/// For HLSL, the location of the output that has each input's semantic.
fn match_semantics(units: &[Unit], vertex: &Entry, fragment: &Entry) -> Result<Vec<(Id, u32)>, Vec<Diagnostic>> {
    let (writer, reader) = (&units[vertex.unit].module, &units[fragment.unit].module);
    let named = |module: &Module, entry: &Entry, class: StorageClass| {
        let globals = entry.point.interface.iter().map(|&id| (id, module.global(id)));
        let located = globals.filter(|(_, global)| global.class == class && global.io.location.is_some());
        located.map(|(id, global)| Some((id, global.io.semantic.clone()?))).collect::<Option<Vec<_>>>()
    };
    let (Some(outputs), Some(inputs)) =
        (named(writer, vertex, StorageClass::Output), named(reader, fragment, StorageClass::Input))
    else {
        return Ok(Vec::new());
    };
    if !inputs.iter().all(|&(variable, _)| reader.global(variable).io.has_implicit_location) {
        return Ok(Vec::new());
    }
    let mut offered = Vec::new();
    for (variable, semantic) in outputs {
        let (name, first) = split_semantic(&semantic);
        let leaves = reflect::leaves(writer, variable).map_err(|error| vec![error])?;
        offered
            .extend((0..).zip(leaves).map(|(row, leaf)| ((name.clone(), first.saturating_add(row)), leaf.io.location)));
    }
    let (mut moves, mut errors) = (Vec::new(), Vec::new());
    let mut unused = offered.iter().filter_map(|(_, location)| *location).max().map_or(0, |last| last + 1);
    for (variable, semantic) in inputs {
        match offered.iter().find(|(own, _)| *own == split_semantic(&semantic)).and_then(|(_, location)| *location) {
            Some(location) => moves.push((variable, location)),
            None if fragment.usage.0.contains_key(&variable) => errors.push(
                never_written(reader, variable, &format!("the semantic {semantic}"))
                    .and_at(entry_at(writer, vertex), "no output of this stage has that semantic"),
            ),
            None => {
                moves.push((variable, unused));
                unused += reflect::leaves(reader, variable).map_err(|error| vec![error])?.len() as u32;
            }
        }
    }
    if errors.is_empty() { Ok(moves) } else { Err(errors) }
}
