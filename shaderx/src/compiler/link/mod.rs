//! Joins the modules of a program into one interface, and makes their stages fit.
//!
//! | File | Decides |
//! |---|---|
//! | `constants` | which specialization constants the host can set |
//! | `opengl` | what OpenGL's shaders leave to the linker |
//! | `pairs` | which vertex stage fits which fragment stage |
//! | `chains` | the same, and the locations, where other stages come between them |
//! | `locations` | where each varying passes between them |
//! | `resources` | what the host binds, and where |

mod chains;
mod constants;
mod locations;
mod opengl;
mod pairs;
mod resources;

pub(crate) use self::constants::settle_constants;
pub(crate) use self::resources::{SAMPLER_SHIFT, Taken};
use super::input::Facts;
use super::model::{self, Interface, Stage};
use super::reflect::{Declaration, Ports, StageInterface, Usage};
use super::{Diagnostic, Location, Options};
use crate::compiler::ir::{EntryPoint, Module, ValueId};
use crate::compiler::lists::CollectVec;

/// A module that is ready to be linked.
pub(crate) struct Unit {
    pub module: Module,
    pub facts: Facts,
    pub declarations: Vec<Declaration>,
}

/// One of the program's entry points.
struct Entry<'u> {
    /// The index of its unit.
    unit: usize,
    module: &'u Module,
    facts: &'u Facts,
    point: &'u EntryPoint,
    usage: Usage,
    io: StageInterface,
}

/// What the passes and printers need to know of the whole program.
pub(crate) struct Linked {
    pub interface: Interface,
    /// The locations of each entry point in `interface`.
    pub ports: Vec<Ports>,
    /// What each entry point in `interface` uses.
    pub usages: Vec<Usage>,
    /// For each resource in `interface`, its input attachment index if it is a subpass input.
    pub attachments: Vec<Option<u32>>,
}

/// Links the units, and tells each of their resource variables which resource it is.
pub(crate) fn link(units: &mut [Unit], mut interface: Interface, options: &Options) -> Result<Linked, Vec<Diagnostic>> {
    opengl::link(units, options).map_err(|error| vec![error])?;
    let is_chain = units.iter().flat_map(|unit| &unit.module.entry_points).any(|entry| entry.stage.is_in_chain());
    if is_chain {
        chains::meet_by_semantics(units).map_err(|error| vec![error])?;
    }
    let entries = entries(units).map_err(|error| vec![error])?;
    let (resources, conflicts) = resources::link(units, &entries, options)?;
    chains::check_bindings(&entries, &conflicts)?;
    let ports = if is_chain {
        interface.pairs = chains::fitting(&entries)?;
        entries.iter().map(|entry| entry.io.ports.clone()).collect_vec()
    } else {
        interface.pairs = pairs::fitting(&entries, &conflicts)?;
        locations::assign(&entries, &interface.pairs).map_err(|error| vec![error])?
    };
    interface.entry_points = entries.iter().zip(&ports).map(|(entry, ports)| entry.reflect(ports)).collect_vec();
    let usages = entries.into_iter().map(|entry| entry.usage).collect_vec();

    let mut attachments = Vec::new();
    for (index, linked) in resources.into_iter().enumerate() {
        for (unit, variable) in linked.variables {
            units[unit].module.edit_global(variable, |global| global.resource = Some(index));
        }
        attachments.push(linked.input_attachment);
        interface.resources.push(linked.resource);
    }
    Ok(Linked { interface, ports, usages, attachments })
}

fn entries(units: &[Unit]) -> Result<Vec<Entry<'_>>, Diagnostic> {
    let mut entries = Vec::new();
    for (unit, Unit { module, facts, .. }) in units.iter().enumerate() {
        let producers = module.producers();
        for point in &module.entry_points {
            let usage = Usage::of(module, &producers, point);
            let io = StageInterface::of(module, point, &usage)?;
            entries.push(Entry { unit, module, facts, point, usage, io });
        }
    }
    Ok(entries)
}

/// The indices of the entry points of one stage.
fn of_stage(entries: &[Entry<'_>], stage: Stage) -> Vec<usize> {
    (0..entries.len()).filter(|&index| entries[index].point.stage == stage).collect_vec()
}

impl Entry<'_> {
    /// Whether a target gets the user's own text, whose interface linking cannot change.
    fn is_verbatim(&self) -> bool {
        self.facts.verbatim.is_some()
    }

    fn location(&self) -> Location {
        let function = self.module.functions.iter().find(|function| function.id == self.point.function);
        self.module.location(function.map(|function| function.line()).unwrap_or_default())
    }

    fn location_of(&self, variable: ValueId) -> Location {
        self.module.location(self.module.declaration_line(variable))
    }

    fn reflect(&self, ports: &Ports) -> model::EntryPoint {
        let (inputs, outputs) = self.io.varyings(self.module, self.facts, self.point.stage, ports);
        let size = self.point.workgroup_size;
        model::EntryPoint {
            name: self.point.name.to_string(),
            // Each target names it when it binds.
            wgsl_name: String::new(),
            msl_name: String::new(),
            stage: self.point.stage,
            module: self.unit,
            workgroup_size: size.map(|size| size.map(|len| self.module.default_length(len).unwrap_or(1))),
            workgroup_size_overrides: match size {
                Some(size) => size.map(|len| constants::override_id(self.module, len)),
                None => [None; 3],
            },
            inputs,
            outputs,
        }
    }
}
