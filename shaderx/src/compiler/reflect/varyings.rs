//! A stage's inputs and outputs, taken apart into what fits one location.

use std::collections::BTreeMap;

use crate::compiler::Diagnostic;
use crate::compiler::input::Facts;
use crate::compiler::ir::{BuiltIn, Id, Interpolation, Io, Module, Type};
use crate::compiler::model::{self, Varying};
use crate::layout::{Major, Scalar};

/// More than any device has.
const MAX_LOCATIONS: u32 = 128;

/// A scalar or vector at one location, or a built-in.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    pub variable: Id,
    /// The indices that lead to it.
    pub path: Vec<u32>,
    pub ty: Id,
    pub name: String,
    pub io: Io,
    /// For the first leaf of a variable or struct member, that one's name and type.
    whole: Option<(String, Id)>,
}

/// What passes through one location.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Port {
    pub name: String,
    pub location: u32,
    pub blend_source: Option<u32>,
    pub scalar: Scalar,
    pub len: u32,
    pub interpolation: Interpolation,
}

/// The locations that an entry point has in the emitted code.
#[derive(Clone, Debug)]
pub(crate) struct Ports {
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

impl Leaf {
    pub fn is_at(&self, port: &Port) -> bool {
        self.io.location == Some(port.location) && self.io.blend_source.unwrap_or(0) == port.blend_source.unwrap_or(0)
    }
}

/// The leaves of a variable. A member with no location or built-in has none.
pub(crate) fn leaves(module: &Module, variable: Id) -> Result<Vec<Leaf>, Diagnostic> {
    let global = module.global(variable);
    let name = match (module.name(variable), global.io.location) {
        (None, Some(location)) if module.members(global.ty).is_empty() => format!("location{location}"),
        (name, _) => name.map_or_else(String::new, |name| name.replace('.', "_")),
    };
    let mut walk =
        Walk { module, variable, path: Vec::new(), next_location: global.io.location, whole: None, leaves: Vec::new() };
    walk.visit(global.ty, &name, &global.io).ok_or_else(|| {
        let feature = format!("the input or output `{name}`");
        let help =
            format!("pass numbers, vectors and matrices of up to 32 bits each, at locations below {MAX_LOCATIONS}");
        module.refuse_everywhere(module.declaration_line(variable), &feature, &help)
    })?;
    Ok(walk.leaves)
}

struct Walk<'m> {
    module: &'m Module,
    variable: Id,
    path: Vec<u32>,
    next_location: Option<u32>,
    whole: Option<(String, Id)>,
    leaves: Vec<Leaf>,
}

impl Walk<'_> {
    fn visit(&mut self, ty: Id, name: &str, io: &Io) -> Option<()> {
        let module = self.module;
        // naga declares the mask as one word, and all others as an array.
        if io.built_in == Some(BuiltIn::SampleMask) && self.path.is_empty() && module.innermost(ty) != ty {
            return self.part(0, module.element(ty, 0), name, io);
        }
        if io.built_in.is_some() {
            self.push(ty, name, Io { location: None, ..io.clone() });
            return Some(());
        }
        if matches!(module.ty(ty), Type::Struct(_)) {
            return (0..).zip(module.members(ty)).try_for_each(|(index, member)| {
                self.next_location = member.io.location.or(self.next_location);
                let name = if name.is_empty() { member.name.to_string() } else { format!("{name}_{}", member.name) };
                self.part(index, member.ty, &name, &inherit(&member.io, io))
            });
        }
        if self.next_location.is_none() && module.members(module.innermost(ty)).is_empty() {
            return Some(());
        }
        if self.whole.is_none() && module.members(module.innermost(ty)).is_empty() {
            self.whole = Some((name.to_owned(), ty));
        }
        let Type::Numeric(scalar, len) = module.ty(ty) else {
            let count = module.part_count(ty).filter(|&count| count <= MAX_LOCATIONS && !module.is_empty(ty))?;
            let first = self.leaves.len();
            (0..count).try_for_each(|index| self.part(index, module.element(ty, 0), &format!("{name}_{index}"), io))?;
            if module.members(module.innermost(ty)).is_empty() {
                self.leaves[first + 1..].iter_mut().for_each(|leaf| leaf.whole = None);
            }
            return (self.leaves.len() > first).then_some(());
        };
        let location = self.next_location.filter(|&location| location < MAX_LOCATIONS)?;
        self.next_location = Some(location + 1);
        self.push(ty, name, Io { location: Some(location), ..io.clone() });
        (scalar != Scalar::Bool
            && scalar.size() <= 4
            && io.component <= 4 - len
            && self.leaves.len() <= 4 * MAX_LOCATIONS as usize)
            .then_some(())
    }

    fn part(&mut self, index: u32, ty: Id, name: &str, io: &Io) -> Option<()> {
        self.path.push(index);
        self.visit(ty, name, io)?;
        self.path.pop().map(drop)
    }

    fn push(&mut self, ty: Id, name: &str, io: Io) {
        let (variable, path, whole) = (self.variable, self.path.clone(), self.whole.take());
        self.leaves.push(Leaf { variable, path, ty, name: name.to_owned(), io, whole });
    }
}

fn inherit(member: &Io, outer: &Io) -> Io {
    let (own, other) = (member.interpolation, outer.interpolation);
    let interpolation = Interpolation {
        flat: own.flat || other.flat,
        linear: own.linear || other.linear,
        centroid: own.centroid || other.centroid,
        sample: own.sample || other.sample,
    };
    Io { interpolation, invariant: member.invariant || outer.invariant, ..member.clone() }
}

/// One port for each location that the leaves take, wide enough for all that share it.
pub(crate) fn ports<'l>(module: &Module, leaves: impl Iterator<Item = &'l Leaf>) -> Result<Vec<Port>, Diagnostic> {
    let mut ports = BTreeMap::new();
    for leaf in leaves {
        let Some(location) = leaf.io.location else { continue };
        let (scalar, len) = module.numeric(leaf.ty);
        let interpolation =
            Interpolation { flat: leaf.io.interpolation.flat || !scalar.is_float(), ..leaf.io.interpolation };
        let port = ports.entry((location, leaf.io.blend_source.unwrap_or(0))).or_insert_with(|| Port {
            name: leaf.name.clone(),
            location,
            blend_source: leaf.io.blend_source,
            scalar,
            len,
            interpolation,
        });
        port.len = port.len.max(leaf.io.component + len);
        if port.scalar != scalar {
            let message = format!("`{}` and `{}` share location {location} but not their type", port.name, leaf.name);
            return Err(module.error(module.declaration_line(leaf.variable), message));
        }
    }
    let is_dual_source = ports.keys().any(|&(_, source)| source != 0);
    Ok(ports
        .into_iter()
        .map(|((_, source), port)| Port { blend_source: is_dual_source.then_some(source), ..port })
        .collect())
}

/// The leaves as the host sees them: a matrix or array is one varying.
///
/// With `attributes`, the ports of a vertex stage, what shares a location is one varying too.
pub(crate) fn varyings(
    module: &Module,
    facts: &Facts,
    leaves: &[(Leaf, bool)],
    attributes: Option<&[Port]>,
) -> Vec<Varying> {
    let mut varyings: Vec<Varying> = Vec::new();
    for (leaf, active) in leaves {
        let Some(location) = leaf.io.location else { continue };
        let widened =
            attributes.into_iter().flatten().find(|port| leaf.is_at(port) && port.len != module.numeric(leaf.ty).1);
        let same = match (widened, &leaf.whole) {
            (Some(_), _) => varyings.iter().position(|varying| varying.location == location),
            (None, None) => varyings.len().checked_sub(1),
            (None, Some(_)) => None,
        };
        if let Some(same) = same {
            varyings[same].active |= active;
            continue;
        }
        let (name, ty, component) = match (widened, &leaf.whole) {
            (Some(port), _) => (port.name.clone(), model::Type::Vector { scalar: port.scalar, len: port.len }, 0),
            (None, Some((name, ty))) => (name.clone(), tight(module, facts, *ty), leaf.io.component),
            (None, None) => continue,
        };
        varyings.push(Varying { name, location, component, blend_source: leaf.io.blend_source, ty, active: *active });
    }
    varyings.sort_by_key(|varying| (varying.location, varying.blend_source, varying.component));
    varyings
}

fn tight(module: &Module, facts: &Facts, ty: Id) -> model::Type {
    match module.ty(ty) {
        Type::Numeric(scalar, 1) => model::Type::Scalar(scalar),
        Type::Numeric(scalar, len) => model::Type::Vector { scalar, len },
        Type::Matrix { scalar, columns, rows } => {
            let major = if facts.has_transposed_matrices { Major::Row } else { Major::Column };
            let (stride, (columns, rows)) = (rows * scalar.size(), major.vectors(columns, rows));
            model::Type::Matrix { scalar, columns, rows, major, stride }
        }
        _ => {
            let element = tight(module, facts, module.element(ty, 0));
            model::Type::Array { stride: element.size(), len: module.part_count(ty), element: Box::new(element) }
        }
    }
}
