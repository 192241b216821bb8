//! Gives each block, texture and image a binding of its own.
//!
//! ```text
//! layout(binding = 0) uniform Scene {...};             Scene 0
//! layout(binding = 0) uniform sampler2D albedo;   =>   albedo 64
//! uniform sampler2D normals;                           normals 1
//! ```
//!
//! OpenGL numbers each class of resource apart. Without a number, the stages share a resource by its name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::link::Unit;
use crate::compiler::lists::{CollectVec, sort_by_key, sort_unique};
use crate::compiler::model::ResourceKind;
use crate::compiler::reflect::Declaration;

/// A class keeps a number that it shares with those after it.
#[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    UniformBlock,
    Texture,
    StorageBlock,
    Image,
}

impl Class {
    fn of(declaration: &Declaration) -> Self {
        match declaration.kind {
            ResourceKind::Buffer { storage: None, .. } => Self::UniformBlock,
            ResourceKind::Buffer { storage: Some(_), .. } => Self::StorageBlock,
            ResourceKind::StorageTexture { .. } => Self::Image,
            ResourceKind::Texture { .. } | ResourceKind::Sampler(_) | ResourceKind::AccelerationStructure => {
                Self::Texture
            }
        }
    }

    /// How far a resource moves if it loses its number to another class.
    fn shift(self) -> u32 {
        match self {
            Self::UniformBlock => 0,
            Self::Texture => 64,
            Self::StorageBlock => 96,
            Self::Image => 112,
        }
    }
}

/// One of the declarations of an OpenGL shader.
struct Request {
    unit: usize,
    declaration: usize,
    class: Class,
    name: String,
    written: Option<u32>,
}

pub(super) fn assign(units: &mut [Unit]) {
    let requests = requests(units);
    let others = units.iter().filter(|unit| unit.facts.opengl.is_none()).flat_map(|unit| &unit.declarations);
    let foreign: FxHashSet<u32> =
        others.filter_map(|other| other.place).filter(|&(set, _)| set == 0).map(|(_, it)| it).collect();

    let mut written = requests.iter().filter_map(|it| Some((it.class, it.written?))).collect_vec();
    sort_unique(&mut written);
    let mut taken: FxHashSet<u32> = written.iter().map(|&(_, number)| number).chain(foreign).collect();
    let mut claim = |from: u32| (from..=u32::MAX).find(|&binding| taken.insert(binding)).unwrap_or(u32::MAX);
    let mut by_number = FxHashMap::default();
    for &(class, number) in &written {
        let is_lost = written.iter().any(|&(other, same)| other < class && same == number);
        by_number.insert((class, number), if is_lost { claim(number.saturating_add(class.shift())) } else { number });
    }

    let mut by_name = FxHashMap::default();
    for request in &requests {
        if let Some(number) = request.written {
            by_name.insert((request.class, &request.name), by_number[&(request.class, number)]);
        }
    }
    for request in &requests {
        let binding = match request.written {
            Some(number) => by_number[&(request.class, number)],
            None => *by_name.entry((request.class, &request.name)).or_insert_with(|| claim(0)),
        };
        let declaration = &mut units[request.unit].declarations[request.declaration];
        (declaration.place, declaration.has_implicit_binding) = (Some((0, binding)), false);
    }
}

/// In the order of the source, with the block of loose uniforms first.
fn requests(units: &[Unit]) -> Vec<Request> {
    let mut requests = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        for (variable, name) in unit.opengl_names() {
            let Some(position) = unit.declarations.iter().position(|own| own.variable == *variable) else { continue };
            let own = &unit.declarations[position];
            let written = own.place.filter(|_| !own.has_implicit_binding).map(|(_, binding)| binding);
            requests.push(Request {
                unit: index,
                declaration: position,
                class: Class::of(own),
                name: name.clone(),
                written,
            });
        }
    }
    sort_by_key(&mut requests, |request| !request.name.is_empty());
    requests
}
