//! Gives a location to each attribute, varying and output that has none.
//!
//! ```text
//! x.vert  out vec3 normal; out vec2 uv;     =>    normal 0, uv 1
//! x.frag  in vec2 uv; in vec3 normal;             uv 1, normal 0
//! ```
//!
//! Each gets the lowest that are free, in the order of the source. Varyings of one name get the same.
//! OpenGL counts components where the targets count locations, so varyings share them if there are too few.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::compiler::Diagnostic;
use crate::compiler::ir::{Interpolation, StorageClass, Type, ValueId};
use crate::compiler::link::Unit;
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::Stage;
use crate::compiler::reflect;
use crate::layout::Scalar;

/// The locations that WebGPU promises between two stages.
const PORTABLE_LOCATIONS: u32 = 16;

/// An input or output of an OpenGL shader.
struct Variable {
    unit: usize,
    id: ValueId,
    name: String,
    /// Its locations. If the user wrote none, they count from 0.
    locations: Vec<u32>,
    is_implicit: bool,
    is_used: bool,
}

pub(super) fn assign(units: &mut [Unit]) -> Result<(), Diagnostic> {
    let (mut written, mut read) = (Vec::new(), Vec::new());
    for index in 0..units.len() {
        if units[index].facts.opengl.is_none() {
            continue;
        }
        let mut inputs = variables(units, index, StorageClass::Input)?;
        let mut outputs = variables(units, index, StorageClass::Output)?;
        let entry = &mut units[index].module.entry_points[0];
        match entry.stage {
            Stage::Vertex => {
                // OpenGL links a varying that is declared and never written.
                entry.static_uses.extend(outputs.iter().map(|output| output.id));
                written.append(&mut outputs);
                place(units, &inputs);
            }
            Stage::Fragment => {
                read.append(&mut inputs);
                place(units, &outputs);
            }
            _ => {}
        }
    }
    // A device has few locations, so the varyings that are read get the lowest.
    sort_by_key(&mut written, |output| !read.iter().any(|input| input.is_used && input.name == output.name));
    let guests = if written.is_empty() { Vec::new() } else { pack(units, &read) };
    written.append(&mut read);
    place_varyings(units, written, &guests);
    Ok(())
}

fn variables(units: &[Unit], unit: usize, class: StorageClass) -> Result<Vec<Variable>, Diagnostic> {
    let module = &units[unit].module;
    let is_used = module.used_from(module.entry_points[0].function);
    let mut variables = Vec::new();
    for (id, name) in units[unit].opengl_names().iter().filter(|(id, _)| module.global(*id).class == class) {
        let locations = reflect::leaves(module, *id)?.iter().filter_map(|leaf| leaf.io.location).collect_vec();
        let is_implicit = module.global(*id).io.has_implicit_location;
        variables.push(Variable { unit, id: *id, name: name.clone(), locations, is_implicit, is_used: is_used[*id] });
    }
    Ok(variables)
}

/// Places variables that share one range of locations.
fn place(units: &mut [Unit], variables: &[Variable]) {
    let (mut taken, mut by_name) = (BTreeSet::new(), FxHashMap::default());
    for variable in variables.iter().filter(|variable| !variable.is_implicit) {
        taken.extend(variable.locations.iter().copied());
        by_name.extend(variable.locations.first().map(|&first| (&variable.name, first)));
    }
    for variable in variables.iter().filter(|variable| variable.is_implicit) {
        let location = *by_name.entry(&variable.name).or_insert_with(|| {
            // The stages may give `gl_TexCoord` different lengths.
            let namesakes = variables.iter().filter(|other| other.name == variable.name);
            let len = namesakes.map(|other| other.locations.len() as u32).max().unwrap_or(1);
            let mut first = 0;
            while let Some(&blocker) = taken.range(first..first + len).next_back() {
                first = blocker + 1;
            }
            taken.extend(first..first + len);
            first
        });
        units[variable.unit].module.edit_global(variable.id, |global| global.io.location = Some(location));
    }
}

/// A varying that takes the spare components of another's location.
struct Guest {
    name: String,
    host: String,
    component: u32,
}

/// Chooses which of a fragment stage's inputs share a location. None do if each can have its own.
fn pack(units: &[Unit], inputs: &[Variable]) -> Vec<Guest> {
    let read = || inputs.iter().filter(|input| input.is_used);
    if read().map(|input| input.locations.len() as u32).sum::<u32>() <= PORTABLE_LOCATIONS {
        return Vec::new();
    }
    let mut vectors: Vec<(&String, u32, (Scalar, Interpolation))> = Vec::new();
    for input in read().filter(|input| input.is_implicit) {
        let global = units[input.unit].module.global(input.id);
        if let Type::Numeric(scalar, len) = units[input.unit].module.ty(global.ty) {
            vectors.push((&input.name, len, (scalar, global.io.interpolation)));
        }
    }
    sort_by_key(&mut vectors, |&(_, len, _)| std::cmp::Reverse(len));

    // Each host has the number of its components that are taken.
    let (mut hosts, mut guests) = (Vec::<(&String, u32, _)>::new(), Vec::new());
    for (name, len, kind) in vectors {
        match hosts.iter_mut().find(|(_, taken, own_kind)| *own_kind == kind && taken + len <= 4) {
            Some((host, taken, _)) => {
                guests.push(Guest { name: name.clone(), host: host.clone(), component: *taken });
                *taken += len;
            }
            None => hosts.push((name, len, kind)),
        }
    }
    guests
}

fn place_varyings(units: &mut [Unit], varyings: Vec<Variable>, guests: &[Guest]) {
    let is_guest = |variable: &Variable| guests.iter().any(|guest| guest.name == variable.name);
    let (packed, others): (Vec<Variable>, Vec<Variable>) = varyings.into_iter().partition(is_guest);
    place(units, &others);
    for guest in guests {
        let Some(host) = others.iter().rfind(|other| other.name == guest.host) else { continue };
        let location = units[host.unit].module.global(host.id).io.location;
        for variable in packed.iter().filter(|variable| variable.name == guest.name) {
            units[variable.unit].module.edit_global(variable.id, |global| {
                (global.io.location, global.io.component) = (location, guest.component)
            });
        }
    }
}
