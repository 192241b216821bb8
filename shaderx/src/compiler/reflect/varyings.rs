//! An entry point's inputs and outputs: location by location for the code, and variable by variable for the host.

use std::borrow::Cow;

use super::{Leaf, Usage, leaves};
use crate::compiler::Diagnostic;
use crate::compiler::input::Facts;
use crate::compiler::ir::{EntryPoint, Interpolation, Module, StorageClass, Type, TypeId};
use crate::compiler::lists::sort_by_key;
use crate::compiler::model::{self, Stage, Varying};
use crate::layout::{Major, Scalar};

/// What passes through one location.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Port {
    pub name: String,
    /// Its location in the emitted code.
    pub location: u32,
    /// The location of its leaves in the module. Linking may move a port, or give an output several.
    pub declared_location: u32,
    /// The user did not write that location.
    pub has_implicit_location: bool,
    pub blend_source: Option<u32>,
    pub scalar: Scalar,
    pub len: u32,
    pub interpolation: Interpolation,
}

/// The locations of an entry point.
#[derive(Clone, Debug)]
pub(crate) struct Ports {
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

/// What an entry point declares, before it is linked.
pub(crate) struct StageInterface {
    pub inputs: Vec<Leaf>,
    pub outputs: Vec<Leaf>,
    pub ports: Ports,
}

impl StageInterface {
    pub fn of(module: &Module, entry: &EntryPoint, usage: &Usage) -> Result<Self, Diagnostic> {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for &variable in &entry.interface {
            let global = module.global(variable);
            let list = match global.class {
                StorageClass::Input => &mut inputs,
                StorageClass::Output => &mut outputs,
                _ => continue,
            };
            // WebGPU counts every input and output that WGSL declares.
            let is_wholly_active = global.initializer.is_some() || entry.static_uses.contains(&variable);
            for mut leaf in leaves(module, variable)? {
                leaf.is_active = is_wholly_active || usage.get(variable).is_some_and(|used| used.touches(&leaf.path));
                list.push(leaf);
            }
        }

        let mut ports = Ports { inputs: ports(module, &inputs)?, outputs: ports(module, &outputs)? };
        match entry.stage {
            Stage::Vertex => {
                for attribute in &mut ports.inputs {
                    attribute.interpolation = Interpolation::default();
                }
            }
            Stage::Fragment => {
                let is_written = |port: &Port| outputs.iter().any(|leaf| leaf.is_active && leaf.is_at(port));
                ports.outputs.retain(|port| port.blend_source.is_some() || is_written(port));
                for color in &mut ports.outputs {
                    // WebGPU and Metal want a value for every channel of the attachment.
                    color.len = 4;
                    color.interpolation = Interpolation::default();
                }
            }
            _ => {}
        }
        Ok(Self { inputs, outputs, ports })
    }

    /// The inputs and the outputs as the host sees them, at the locations of the linked `ports`.
    pub fn varyings(
        &self,
        module: &Module,
        facts: &Facts,
        stage: Stage,
        ports: &Ports,
    ) -> (Vec<Varying>, Vec<Varying>) {
        let attributes = if stage == Stage::Vertex { &ports.inputs[..] } else { &[] };
        (
            varyings(module, facts, &relocated(&self.inputs, &ports.inputs), attributes),
            varyings(module, facts, &relocated(&self.outputs, &ports.outputs), &[]),
        )
    }
}

/// One port for each location that the leaves take, wide enough for all that share it.
fn ports(module: &Module, leaves: &[Leaf]) -> Result<Vec<Port>, Diagnostic> {
    let is_dual_source = leaves.iter().any(|leaf| leaf.io.location.is_some() && leaf.io.blend_source.unwrap_or(0) != 0);
    let mut ports: Vec<Port> = Vec::new();
    for leaf in leaves {
        let Some(location) = leaf.io.location else { continue };
        let (scalar, len) = module.numeric(leaf.ty);
        let source = leaf.io.blend_source.unwrap_or(0);
        let index = ports.iter().position(|port| leaf.is_at(port)).unwrap_or(ports.len());
        if index == ports.len() {
            ports.push(Port {
                name: leaf.name.clone(),
                location,
                declared_location: location,
                has_implicit_location: leaf.io.has_implicit_location,
                blend_source: is_dual_source.then_some(source),
                scalar,
                len,
                interpolation: leaf.interpolation(module),
            });
        }
        let port = &mut ports[index];
        port.len = port.len.max(leaf.io.component + len);
        if port.scalar != scalar {
            let message = format!("`{}` and `{}` share location {location} but not their type", port.name, leaf.name);
            return Err(module.error(module.declaration_line(leaf.variable), message));
        }
    }
    sort_by_key(&mut ports, |port| (port.location, port.blend_source));
    Ok(ports)
}

/// The leaves at the locations of their ports. An array or matrix that is no longer in a row is listed leaf by leaf.
fn relocated<'l>(leaves: &'l [Leaf], ports: &[Port]) -> Cow<'l, [Leaf]> {
    if ports.iter().all(|port| port.location == port.declared_location) {
        return leaves.into();
    }
    let mut leaves = leaves.to_vec();
    for leaf in &mut leaves {
        let own = ports.iter().filter(|port| leaf.is_at(port));
        if let Some(port) = own.min_by_key(|port| port.location != port.declared_location) {
            leaf.io.location = Some(port.location);
        }
    }
    for varying in leaves.chunk_by_mut(|_, next| next.whole.is_none() && next.io.location.is_some()) {
        if varying.windows(2).any(|two| two[0].io.location.map(|location| location + 1) != two[1].io.location) {
            for leaf in varying {
                leaf.whole = Some((leaf.name.clone(), leaf.ty));
            }
        }
    }
    leaves.into()
}

/// A matrix or array is one varying. So is all that shares the location of one of these vertex `attributes`.
fn varyings(module: &Module, facts: &Facts, leaves: &[Leaf], attributes: &[Port]) -> Vec<Varying> {
    let mut varyings: Vec<Varying> = Vec::new();
    for leaf in leaves {
        let Some(location) = leaf.io.location else { continue };
        let shared = attributes.iter().find(|port| leaf.is_at(port) && port.len != module.numeric(leaf.ty).1);
        let (name, ty, component) = match (shared, &leaf.whole) {
            (Some(port), _) => {
                if let Some(known) = varyings.iter_mut().find(|known| known.location == location) {
                    known.active |= leaf.is_active;
                    continue;
                }
                (port.name.clone(), model::Type::Vector { scalar: port.scalar, len: port.len }, 0)
            }
            (None, Some((name, ty))) => (name.clone(), tightly_packed(module, facts, *ty), leaf.io.component),
            (None, None) => {
                if let Some(whole) = varyings.last_mut() {
                    whole.active |= leaf.is_active;
                }
                continue;
            }
        };
        let (blend_source, active) = (leaf.io.blend_source, leaf.is_active);
        let input_struct = leaf.io.input_struct.as_deref().map(str::to_owned);
        varyings.push(Varying { name, location, component, blend_source, ty, active, input_struct });
    }
    sort_by_key(&mut varyings, |varying| (varying.location, varying.blend_source, varying.component));
    varyings
}

fn tightly_packed(module: &Module, facts: &Facts, ty: TypeId) -> model::Type {
    match module.ty(ty) {
        Type::Numeric(scalar, 1) => model::Type::Scalar(scalar),
        Type::Numeric(scalar, len) => model::Type::Vector { scalar, len },
        Type::Matrix { scalar, columns, rows } => {
            let major = if facts.has_transposed_matrices { Major::Row } else { Major::Column };
            let (stride, (columns, rows)) = (rows * scalar.size(), major.vectors(columns, rows));
            model::Type::Matrix { scalar, columns, rows, major, stride }
        }
        _ => {
            let element = tightly_packed(module, facts, module.element(ty, 0));
            model::Type::Array { stride: element.size(), len: module.part_count(ty), element: Box::new(element) }
        }
    }
}
