//! Gives each varying a location at which it passes in every pair that fits.
//!
//! A fragment input has one location, whichever vertex stage it is paired with. So the inputs are
//! placed one by one, and each vertex stage then writes there what they read:
//!
//! ```text
//! vertex   COLOR0 0, TEXCOORD0 1          0: COLOR0, 1: TEXCOORD0, 2: TEXCOORD0 flat
//! smooth   TEXCOORD0 0              =>    1: TEXCOORD0
//! faceted  TEXCOORD0 0, flat              2: TEXCOORD0 flat
//! ```
//!
//! WebGPU and Metal want both sides of a location alike. The widest side decides the width, and
//! the reader the interpolation. Nothing moves that need not, so stages that agree keep their numbers.

use super::{Entry, of_stage, pairs};
use crate::compiler::Diagnostic;
use crate::compiler::lists::sort_by_key;
use crate::compiler::model::{Pair, Stage};
use crate::compiler::reflect::{MAX_LOCATIONS, Port, Ports};

/// A fragment input that needs a location.
struct Demand<'e> {
    fragment: usize,
    input: &'e Port,
    /// Each vertex stage that the fragment stage fits, with the output that is read. Empty if none is read.
    sources: Vec<(usize, &'e Port)>,
}

struct Placer<'e> {
    entries: &'e [Entry<'e>],
    /// For each entry point, what it has passed or been passed so far.
    placed: Vec<Vec<Port>>,
}

/// The ports of each entry point.
pub(super) fn assign(entries: &[Entry<'_>], pairs: &[Pair]) -> Result<Vec<Ports>, Diagnostic> {
    let mut placer = Placer { entries, placed: vec![Vec::new(); entries.len()] };
    let mut demands = demands(entries, pairs);
    // Those with the least freedom go first.
    sort_by_key(&mut demands, |demand| {
        let is_fixed = entries[demand.fragment].is_verbatim()
            || demand.sources.iter().any(|&(vertex, _)| entries[vertex].is_verbatim());
        (!is_fixed, demand.sources.is_empty(), demand.input.has_implicit_location)
    });
    for demand in &demands {
        placer.place(demand)?;
    }
    for vertex in of_stage(entries, Stage::Vertex) {
        // OpenGL drops the varyings that a program does not read, and so its shaders may have many.
        let drops_implicit = entries[vertex].facts.opengl.is_some() && pairs.iter().any(|pair| pair.vertex == vertex);
        placer.place_unread_outputs(vertex, drops_implicit);
    }

    let mut all = Vec::new();
    for (entry, mut placed) in entries.iter().zip(placer.placed) {
        sort_by_key(&mut placed, |port| port.location);
        let mut ports = entry.io.ports.clone();
        match entry.point.stage {
            Stage::Vertex => ports.outputs = placed,
            Stage::Fragment => ports.inputs = placed,
            _ => {}
        }
        all.push(ports);
    }
    Ok(all)
}

fn demands<'e>(entries: &'e [Entry<'_>], pairs: &[Pair]) -> Vec<Demand<'e>> {
    let mut demands = Vec::new();
    for fragment in of_stage(entries, Stage::Fragment) {
        let reader = &entries[fragment];
        for input in &reader.io.ports.inputs {
            let leaf = reader.io.inputs.iter().find(|leaf| leaf.is_at(input) && leaf.is_active);
            let mut sources = Vec::new();
            for pair in pairs.iter().filter(|pair| pair.fragment == fragment) {
                let writer = &entries[pair.vertex];
                if let Some(source) = leaf.and_then(|leaf| pairs::source(writer, leaf))
                    && let Some(output) = writer.io.ports.outputs.iter().find(|port| source.is_at(port))
                {
                    sources.push((pair.vertex, output));
                }
            }
            demands.push(Demand { fragment, input, sources });
        }
    }
    demands
}

impl Placer<'_> {
    fn at(&self, entry: usize, location: u32) -> Option<&Port> {
        self.placed[entry].iter().find(|port| port.location == location)
    }

    fn place(&mut self, demand: &Demand<'_>) -> Result<(), Diagnostic> {
        let Demand { fragment, input, ref sources } = *demand;
        let len = sources.iter().map(|(_, output)| output.len).fold(input.len, u32::max);
        let as_read =
            |output: &Port, location| Port { location, len, interpolation: input.interpolation, ..output.clone() };
        let is_possible = |&location: &u32| {
            (location == input.location || !self.entries[fragment].is_verbatim())
                && self.at(fragment, location).is_none()
                && sources.iter().all(|&(vertex, output)| self.can_write(vertex, output, &as_read(output, location)))
        };
        let preferred = sources.iter().map(|(_, output)| output.location).chain([input.location]);
        let Some(location) = preferred.chain(0..MAX_LOCATIONS).find(is_possible) else {
            let reader = &self.entries[fragment];
            let message =
                format!("no location for `{}` suits every vertex stage that `{}` fits", input.name, reader.point.name);
            return Err(Diagnostic::new(message)
                .at(reader.location())
                .help("declare it with one location, type and interpolation in all stages"));
        };
        self.placed[fragment].push(Port { location, len, ..input.clone() });
        for &(vertex, output) in sources {
            if self.at(vertex, location).is_none() {
                self.placed[vertex].push(as_read(output, location));
            }
        }
        Ok(())
    }

    /// Whether a vertex stage can write its `declared` output as `wanted`.
    fn can_write(&self, vertex: usize, declared: &Port, wanted: &Port) -> bool {
        let writer = &self.entries[vertex];
        if writer.is_verbatim() {
            return declared == wanted;
        }
        if let Some(placed) = self.at(vertex, wanted.location) {
            return placed == wanted;
        }
        // A location that the user wrote stays that output's, for a stage that is compiled apart.
        let owner = writer.io.ports.outputs.iter().find(|output| output.location == wanted.location);
        owner.is_none_or(|owner| owner == declared || owner.has_implicit_location)
    }

    /// An output that no stage of this program reads is written all the same.
    fn place_unread_outputs(&mut self, vertex: usize, drops_implicit: bool) {
        let mut displaced = Vec::new();
        for output in &self.entries[vertex].io.ports.outputs {
            if drops_implicit && output.has_implicit_location {
                continue;
            }
            let is_read = self.placed[vertex].iter().any(|port| port.declared_location == output.location);
            let is_free = self.at(vertex, output.location).is_none();
            if is_free && !(is_read && output.has_implicit_location) {
                self.placed[vertex].push(output.clone());
            } else if !is_read {
                displaced.push(output);
            }
        }
        for output in displaced {
            if let Some(location) = (0..MAX_LOCATIONS).find(|&location| self.at(vertex, location).is_none()) {
                self.placed[vertex].push(Port { location, ..output.clone() });
            }
        }
    }
}
