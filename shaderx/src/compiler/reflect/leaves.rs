//! Takes an input or output variable apart into what fits one location.

use std::fmt;

use super::Port;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{BuiltIn, Interpolation, Io, Module, Type, TypeId, ValueId};
use crate::layout::Scalar;

/// More than any device has.
pub(crate) const MAX_LOCATIONS: u32 = 128;

/// A scalar or vector at one location, or a built-in.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    pub variable: ValueId,
    /// The indices that lead to it, from one vertex's element if the variable is arrayed.
    pub path: Vec<u32>,
    pub ty: TypeId,
    pub name: String,
    pub io: Io,
    /// Its own semantic. The leaves of an array or matrix have consecutive ones.
    pub semantic: Option<Semantic>,
    /// Its entry point reads or writes it. Only [`StageInterface`](super::StageInterface) knows.
    pub is_active: bool,
    /// For the first leaf of a variable or struct member, that one's name and type.
    pub(super) whole: Option<(String, TypeId)>,
}

/// HLSL's name for a varying, in the form that compares equal: `texcoord` is `TEXCOORD0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Semantic {
    name: String,
    index: u32,
}

impl Semantic {
    fn new(text: &str) -> Self {
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        Self { name: name.to_ascii_uppercase(), index: text[name.len()..].parse().unwrap_or(0) }
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.index)
    }
}

impl Leaf {
    /// Whether it is, or is a part of, what passes through `port`.
    pub fn is_at(&self, port: &Port) -> bool {
        self.io.location == Some(port.declared_location)
            && self.io.blend_source.unwrap_or(0) == port.blend_source.unwrap_or(0)
    }

    /// An integer is flat, whether or not it says so.
    pub fn interpolation(&self, module: &Module) -> Interpolation {
        let is_integer = !module.numeric(self.ty).0.is_float();
        Interpolation { flat: self.io.interpolation.flat || is_integer, ..self.io.interpolation }
    }
}

/// The leaves of a variable. A member with no location or built-in has none.
pub(crate) fn leaves(module: &Module, variable: ValueId) -> Result<Vec<Leaf>, Diagnostic> {
    let global = module.global(variable);
    let ty = if global.io.is_arrayed { module.element(global.ty, 0) } else { global.ty };
    let name = match (module.name(variable), global.io.location) {
        (Some(name), _) => name.replace('.', "_"),
        (None, Some(location)) if module.members(ty).is_empty() => format!("location{location}"),
        (None, _) => String::new(),
    };
    let mut walk = Walk {
        module,
        variable,
        path: Vec::new(),
        next_location: None,
        next_semantic: None,
        whole: None,
        leaves: Vec::new(),
    };
    walk.start_at(&global.io);
    match walk.visit(ty, &name, &global.io) {
        Ok(()) => Ok(walk.leaves),
        Err(Unsupported) => {
            let feature = format!("the input or output `{name}`");
            let help =
                format!("pass numbers, vectors and matrices of up to 32 bits each, at locations below {MAX_LOCATIONS}");
            Err(module.refuse_everywhere(module.declaration_line(variable), &feature, &help))
        }
    }
}

/// No target can pass it between stages.
struct Unsupported;

struct Walk<'m> {
    module: &'m Module,
    variable: ValueId,
    path: Vec<u32>,
    next_location: Option<u32>,
    next_semantic: Option<Semantic>,
    /// What the next leaf is the first of.
    whole: Option<(String, TypeId)>,
    leaves: Vec<Leaf>,
}

impl Walk<'_> {
    /// A variable or member without a location or semantic of its own follows the one before.
    fn start_at(&mut self, io: &Io) {
        if io.location.is_some() {
            self.next_location = io.location;
        }
        if let Some(semantic) = &io.semantic {
            self.next_semantic = Some(Semantic::new(semantic));
        }
    }

    fn visit(&mut self, ty: TypeId, name: &str, io: &Io) -> Result<(), Unsupported> {
        let module = self.module;
        // WGSL's mask is one word, and all others are an array.
        if io.built_in == Some(BuiltIn::SampleMask) && self.path.is_empty() && module.innermost(ty) != ty {
            return self.visit_part(0, module.element(ty, 0), name, io);
        }
        if io.built_in.is_some() {
            self.push(ty, name, Io { location: None, ..io.clone() }, None);
            return Ok(());
        }
        if matches!(module.ty(ty), Type::Struct(_)) {
            for (index, member) in (0..).zip(module.members(ty)) {
                self.start_at(&member.io);
                let name = if name.is_empty() { member.name.to_string() } else { format!("{name}_{}", member.name) };
                self.visit_part(index, member.ty, &name, &inherit(&member.io, io))?;
            }
            return Ok(());
        }
        let holds_structs = !module.members(module.innermost(ty)).is_empty();
        if !holds_structs {
            if self.next_location.is_none() {
                return Ok(());
            }
            self.whole.get_or_insert_with(|| (name.to_owned(), ty));
        }
        if let Type::Numeric(scalar, len) = module.ty(ty) {
            return self.visit_vector(ty, (scalar, len), name, io);
        }

        let count = module.part_count(ty).filter(|&count| count <= MAX_LOCATIONS && !module.is_empty(ty));
        let first = self.leaves.len();
        for index in 0..count.ok_or(Unsupported)? {
            self.visit_part(index, module.element(ty, 0), &format!("{name}_{index}"), io)?;
        }
        let [_, rest @ ..] = &mut self.leaves[first..] else { return Err(Unsupported) };
        if !holds_structs {
            for leaf in rest {
                leaf.whole = None;
            }
        }
        Ok(())
    }

    fn visit_vector(
        &mut self,
        ty: TypeId,
        (scalar, len): (Scalar, u32),
        name: &str,
        io: &Io,
    ) -> Result<(), Unsupported> {
        let location = self.next_location.filter(|&location| location < MAX_LOCATIONS).ok_or(Unsupported)?;
        let fits = scalar != Scalar::Bool && scalar.size() <= 4 && io.component <= 4 - len;
        if !fits || self.leaves.len() >= 4 * MAX_LOCATIONS as usize {
            return Err(Unsupported);
        }
        self.push(ty, name, Io { location: Some(location), ..io.clone() }, self.next_semantic.clone());
        self.next_location = Some(location + 1);
        if let Some(semantic) = &mut self.next_semantic {
            semantic.index = semantic.index.saturating_add(1);
        }
        Ok(())
    }

    fn visit_part(&mut self, index: u32, ty: TypeId, name: &str, io: &Io) -> Result<(), Unsupported> {
        self.path.push(index);
        self.visit(ty, name, io)?;
        self.path.pop();
        Ok(())
    }

    fn push(&mut self, ty: TypeId, name: &str, io: Io, semantic: Option<Semantic>) {
        let (variable, path, whole) = (self.variable, self.path.clone(), self.whole.take());
        self.leaves.push(Leaf { variable, path, ty, name: name.to_owned(), io, semantic, is_active: false, whole });
    }
}

/// A member's decorations, with those that its block has for all members.
fn inherit(member: &Io, block: &Io) -> Io {
    let mut io = member.clone();
    io.interpolation.flat |= block.interpolation.flat;
    io.interpolation.linear |= block.interpolation.linear;
    io.interpolation.centroid |= block.interpolation.centroid;
    io.interpolation.sample |= block.interpolation.sample;
    io.invariant |= block.invariant;
    io.is_patch |= block.is_patch;
    io.is_per_primitive |= block.is_per_primitive;
    io.has_implicit_location |= block.has_implicit_location && member.location.is_none();
    io
}
