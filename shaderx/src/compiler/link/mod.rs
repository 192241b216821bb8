//! Joins the modules of a program into one interface, and makes their stages fit.

mod bindings;
mod constants;
mod merge;
mod resources;
mod stages;

pub(crate) use self::bindings::{SAMPLER_SHIFT, Taken};
pub(crate) use self::constants::settle_constants;
use super::input::Facts;
use super::ir::{EntryPoint, Module};
use super::model::{self, Interface, Stage};
use super::reflect::{Declaration, Ports, Usage};
use super::{Diagnostic, Options};

/// A module that is ready to be linked.
pub(crate) struct Unit {
    pub module: Module,
    pub facts: Facts,
    pub declarations: Vec<Declaration>,
}

/// One of the program's entry points.
struct Entry {
    unit: usize,
    point: EntryPoint,
    usage: Usage,
}

/// What the passes and writers need to know of the whole program.
pub(crate) struct Linked {
    pub interface: Interface,
    /// The locations of each entry point in `interface`.
    pub ports: Vec<Ports>,
    /// For each resource in `interface`, its input attachment index if it is a subpass input.
    pub attachments: Vec<Option<u32>>,
}

/// Links the units, and tells each of their resource variables which resource it is.
pub(crate) fn link(units: &mut [Unit], mut interface: Interface, options: &Options) -> Result<Linked, Vec<Diagnostic>> {
    let mut entries = Vec::new();
    for (unit, Unit { module, .. }) in units.iter().enumerate() {
        let producers = module.producers();
        let entry =
            |point: &EntryPoint| Entry { unit, point: point.clone(), usage: Usage::of(module, &producers, point) };
        entries.extend(module.entry_points.iter().map(entry));
    }
    let pair = pair(&entries);
    let (stages, resources) =
        match (stages::link(units, &entries, pair), resources::link(units, &entries, pair, options)) {
            (Ok(stages), Ok(resources)) => (stages, resources),
            (stages, resources) => return Err(stages.err().into_iter().chain(resources.err()).flatten().collect()),
        };
    let attachments = resources.iter().map(|linked| linked.input_attachment).collect::<Vec<_>>();
    interface.resources = resources.into_iter().map(|linked| linked.resource).collect();
    let mut ports = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        let own = entries.iter().zip(&stages).filter(|(entry, _)| entry.unit == index);
        for (entry, stage) in own {
            let size = entry.point.workgroup_size;
            interface.entry_points.push(model::EntryPoint {
                name: entry.point.name.to_string(),
                // Each target names it when it binds.
                wgsl_name: String::new(),
                msl_name: String::new(),
                stage: entry.point.stage,
                module: index,
                workgroup_size: size.map(|size| size.map(|len| unit.module.default_length(len).unwrap_or(1))),
                workgroup_size_overrides: size
                    .map_or([None; 3], |size| size.map(|len| constants::override_id(&unit.module, len))),
                inputs: stage.inputs.clone(),
                outputs: stage.outputs.clone(),
            });
            ports.push(stage.ports.clone());
        }
    }
    Ok(Linked { interface, ports, attachments })
}

/// The vertex and fragment entry points, if there is just one way to make a pipeline of them.
fn pair(entries: &[Entry]) -> Option<(usize, usize)> {
    let only = |stage: Stage| {
        let mut found = (0..entries.len()).filter(|&index| entries[index].point.stage == stage);
        found.next().filter(|_| found.next().is_none())
    };
    only(Stage::Vertex).zip(only(Stage::Fragment))
}
