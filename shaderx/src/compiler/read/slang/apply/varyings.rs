//! Gives each input and output its location, semantic or built-in, and brings back the vertex inputs that
//! nothing reads. One that the compiler stores as another type becomes a private copy of the real one.
//!
//! ```text
//! out float2 a : SV_ClipDistance0; out float b : SV_ClipDistance1    ->    ClipDistance = { a.x, a.y, b } on return
//! ```

use super::{Move, Moved};
use crate::compiler::Diagnostic;
use crate::compiler::ir::{
    Builder, BuiltIn, FunctionId, Global, Interpolation, Io, Length, Module, Rewrite, StorageClass, Type, TypeId,
    ValueId, View,
};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;
use crate::compiler::read::slang::facts::{Declarations, Role, Shape, Varying};
use crate::layout::Scalar;

/// A real input or output, and the private variables that stand for it.
struct StandIn {
    function: FunctionId,
    real: ValueId,
    /// Only clip and cull distances have several. Each has the index at which it starts.
    private: Vec<(u32, ValueId)>,
}

struct Interface<'a> {
    module: &'a mut Module,
    moved: &'a mut Moved,
    copies: &'a mut Vec<StandIn>,
    /// The index of the entry point.
    entry: usize,
    class: StorageClass,
}

pub(super) fn apply(module: &mut Module, declarations: &Declarations, moved: &mut Moved) -> Result<(), Diagnostic> {
    let mut copies = Vec::new();
    for entry in 0..module.entry_points.len() {
        // The entry points are in the order in which the compiler was given them.
        let Some(declared) = declarations.entry_points.get(entry) else { continue };
        for (class, varyings) in [(StorageClass::Input, &declared.inputs), (StorageClass::Output, &declared.outputs)] {
            Interface { module, moved, copies: &mut copies, entry, class }.apply(varyings)?;
        }
    }
    if copies.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let (is_start, is_end) = (b.is_at_start(), matches!(inst.view(), View::Return { .. }));
        let function = b.function.id;
        for copy in copies.iter().filter(|copy| (is_start || is_end) && copy.function == function) {
            match b.global(copy.real).class {
                StorageClass::Input if is_start => copy.read(b),
                StorageClass::Output if is_end => copy.write(b),
                _ => {}
            }
        }
        Ok(Rewrite::Keep)
    })
}

impl Interface<'_> {
    fn apply(&mut self, varyings: &[Varying]) -> Result<(), Diagnostic> {
        // `GetAttributeAtVertex` gives an input a second variable, with the values of all vertices.
        let of_both_kinds = |varying| [false, true].map(|is_per_vertex| self.variable_of(varying, is_per_vertex));
        let variables: Vec<[Option<ValueId>; 2]> = varyings.iter().map(of_both_kinds).collect_vec();
        let mut distances: Vec<(BuiltIn, u32, ValueId)> = Vec::new();
        for (varying, [variable, per_vertex]) in varyings.iter().zip(variables) {
            let declared = self.declared_type(&varying.shape);
            match (&varying.role, variable) {
                (Role::Located { location, is_implicit, semantic, blend_source }, _) => {
                    let variable = variable.or_else(|| self.add_unread(varying, declared?));
                    for (variable, declared) in [(variable, declared), (per_vertex, None)] {
                        let Some(variable) = variable else { continue };
                        let global = self.module.global(variable);
                        let io = Io {
                            location: Some(*location),
                            has_implicit_location: *is_implicit,
                            semantic: semantic.as_deref().map(Into::into),
                            blend_source: blend_source.or(global.io.blend_source),
                            ..global.io.clone()
                        };
                        self.declare(variable, declared.unwrap_or(global.ty), io);
                    }
                }
                (&Role::BuiltIn { built_in, index }, Some(variable)) => match BuiltIn::from_u32(built_in) {
                    Some(built_in @ (BuiltIn::ClipDistance | BuiltIn::CullDistance)) => {
                        distances.push((built_in, index, variable))
                    }
                    Some(built_in) => self.built_in(variable, built_in)?,
                    None => return Err(self.wrong_type(variable, "a built-in")),
                },
                (Role::Absent, Some(variable)) => self.make_private(variable),
                (Role::BuiltIn { .. } | Role::Absent, None) => {}
            }
        }
        for built_in in [BuiltIn::ClipDistance, BuiltIn::CullDistance] {
            self.distances(built_in, varyings, &distances)?;
        }
        Ok(())
    }

    /// A parameter and a member of the result may share a name, and an `inout` parameter a location.
    fn variable_of(&self, varying: &Varying, is_per_vertex: bool) -> Option<ValueId> {
        let module = &*self.module;
        let mut named = module.entry_points[self.entry].interface.clone();
        named.retain(|&variable| {
            let global = module.global(variable);
            let name = module.name(variable).map_or("", |name| name);
            global.class == self.class
                && global.io.built_in.is_none()
                && global.io.is_per_vertex == is_per_vertex
                && name == varying.path
        });
        let exact = named.iter().find(|&&variable| module.global(variable).io.location == Some(varying.compiled_at));
        exact.or(named.first()).copied()
    }

    /// `None` for a type that no target takes.
    fn declared_type(&mut self, shape: &Shape) -> Option<TypeId> {
        let scalar = match shape.scalar.as_str() {
            "bool" | "uint32" => Scalar::U32,
            "int32" => Scalar::I32,
            "float32" => Scalar::F32,
            "float16" => Scalar::F16,
            "int16" => Scalar::I16,
            "uint16" => Scalar::U16,
            "int8" => Scalar::I8,
            "uint8" => Scalar::U8,
            _ => return None,
        };
        let mut ty = match (shape.rows, shape.len) {
            (None, 1..=4) => self.module.vector(scalar, shape.len),
            (Some(rows @ 2..=4), 2..=4) if scalar.is_float() => self.module.matrix(scalar, rows, shape.len),
            _ => return None,
        };
        for &len in shape.array_lens.iter().rev() {
            ty = self.module.intern(Type::Array { element: ty, len: Length::Fixed(len.max(1)), stride: None });
        }
        Some(ty)
    }

    /// Only a vertex buffer's layout depends on an input that nothing reads.
    fn add_unread(&mut self, varying: &Varying, ty: TypeId) -> Option<ValueId> {
        let is_attribute =
            self.module.entry_points[self.entry].stage == Stage::Vertex && self.class == StorageClass::Input;
        if !is_attribute {
            return None;
        }
        let variable = self.module.add_global(Some(varying.path.as_str().into()), Global::new(self.class, ty));
        self.module.entry_points[self.entry].interface.push(variable);
        Some(variable)
    }

    fn declare(&mut self, variable: ValueId, ty: TypeId, io: Io) {
        if self.module.global(variable).ty == ty {
            self.module.edit_global(variable, |global| global.io = io);
        } else {
            self.add_copy(ty, io, vec![(0, variable)]);
        }
    }

    fn add_copy(&mut self, ty: TypeId, io: Io, private: Vec<(u32, ValueId)>) {
        let name = private.first().and_then(|&(_, variable)| self.module.name(variable)).cloned();
        let real = self.module.add_global(name, Global { io, ..Global::new(self.class, ty) });
        for &(_, variable) in &private {
            self.make_private(variable);
        }
        let entry = &mut self.module.entry_points[self.entry];
        entry.interface.push(real);
        self.copies.push(StandIn { function: entry.function, real, private });
    }

    fn make_private(&mut self, variable: ValueId) {
        self.module.edit_global(variable, |global| (global.class, global.io) = (StorageClass::Private, Io::default()));
        self.module.entry_points[self.entry].interface.retain(|&own| own != variable);
        self.moved.0.insert(variable, Move::Same);
    }

    fn built_in(&mut self, variable: ValueId, built_in: BuiltIn) -> Result<(), Diagnostic> {
        let global = self.module.global(variable);
        let (scalar, len) = match (built_in, self.module.ty(global.ty)) {
            (BuiltIn::Position | BuiltIn::FragCoord, Type::Numeric(scalar, 4)) if scalar.is_float() => (Scalar::F32, 4),
            (BuiltIn::Position | BuiltIn::FragCoord, _) => return Err(self.wrong_type(variable, "`float4`")),
            (BuiltIn::PointSize, Type::Numeric(scalar, 1)) if scalar.is_float() => (Scalar::F32, 1),
            (BuiltIn::PointSize, _) => return Err(self.wrong_type(variable, "`float`")),
            (BuiltIn::FrontFacing | BuiltIn::HelperInvocation, Type::Numeric(scalar, 1)) if scalar.is_integer() => {
                (Scalar::Bool, 1)
            }
            (_, Type::Numeric(scalar, 1)) if scalar.is_integer() => (Scalar::U32.to_integer(scalar.is_signed()), 1),
            _ => return Err(self.wrong_type(variable, "an integer or `bool`")),
        };
        let interpolation = Interpolation { sample: global.io.interpolation.sample, ..Interpolation::default() };
        let io = Io { built_in: Some(built_in), invariant: global.io.invariant, interpolation, ..Io::default() };
        let ty = self.module.vector(scalar, len);
        self.declare(variable, ty, io);
        Ok(())
    }

    /// One array holds all their components, in the order of their semantics.
    fn distances(
        &mut self,
        built_in: BuiltIn,
        varyings: &[Varying],
        found: &[(BuiltIn, u32, ValueId)],
    ) -> Result<(), Diagnostic> {
        let start_of = |end: u32| {
            let len = |varying: &Varying| match varying.role {
                Role::BuiltIn { built_in: own, index } if own == built_in as u32 && index < end => {
                    varying.shape.array_lens.iter().fold(varying.shape.len, |all, &len| all.saturating_mul(len))
                }
                _ => 0,
            };
            varyings.iter().map(len).fold(0, u32::saturating_add)
        };
        let mut private = Vec::new();
        for &(_, index, variable) in found.iter().filter(|(own, ..)| *own == built_in) {
            let inner = self.module.innermost(self.module.global(variable).ty);
            if !matches!(self.module.ty(inner), Type::Numeric(Scalar::F32, _)) || start_of(u32::MAX) > 32 {
                return Err(self.wrong_type(variable, "a few floats"));
            }
            private.push((start_of(index), variable));
        }
        if !private.is_empty() {
            let element = self.module.scalar(Scalar::F32);
            let ty = self.module.intern(Type::Array { element, len: Length::Fixed(start_of(u32::MAX)), stride: None });
            self.add_copy(ty, Io { built_in: Some(built_in), ..Io::default() }, private);
        }
        Ok(())
    }

    fn wrong_type(&self, variable: ValueId, wanted: &str) -> Diagnostic {
        let name = self.module.name(variable).map_or("the result".to_owned(), |name| format!("`{name}`"));
        self.module
            .error(self.module.declaration_line(variable), format!("for its system value, {name} must be {wanted}"))
    }
}

impl StandIn {
    /// A pointer into the real variable for each pointer into a private one.
    fn pairs(&self, b: &mut Builder<'_>) -> Vec<(ValueId, ValueId)> {
        if !matches!(b.global(self.real).io.built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance)) {
            return self.private.iter().map(|&(_, private)| (self.real, private)).collect_vec();
        }
        let mut pairs = Vec::new();
        for &(start, private) in &self.private {
            let mut components = vec![private];
            while let Some(count) = b.part_count(b.pointee(components[0])) {
                let parts = components.iter().flat_map(|&whole| (0..count).map(move |index| (whole, index)));
                components = parts.map(|(whole, index)| b.chain_at(whole, &[index])).collect_vec();
            }
            pairs.extend(
                (start..).zip(components).map(|(index, component)| (b.chain_at(self.real, &[index]), component)),
            );
        }
        pairs
    }

    fn read(&self, b: &mut Builder<'_>) {
        for (real, private) in self.pairs(b) {
            copy(b, real, private);
        }
    }

    fn write(&self, b: &mut Builder<'_>) {
        for (real, private) in self.pairs(b) {
            copy(b, private, real);
        }
    }
}

fn copy(b: &mut Builder<'_>, from: ValueId, to: ValueId) {
    let value = b.load(from);
    let value = b.convert(value, b.pointee(to));
    b.store(to, value);
}
