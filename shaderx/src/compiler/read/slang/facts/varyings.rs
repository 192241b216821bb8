//! The inputs and outputs in the compiler's reflection, and the locations that they get.

use super::{RENAMED_SEMANTIC, Role, Shape, Varying};
use crate::compiler::ir::BuiltIn;
use crate::compiler::read::slang::notes::Note;
use crate::compiler::read::slang::reflection::{self, Attribute, EntryPoint, Type, Variable};

/// More than any device has. What lies past it is refused later, with its name.
const MAX_LOCATIONS: u32 = 256;

/// The built-in that `vk::builtin` names.
pub(in crate::compiler::read::slang) fn built_in(name: &str) -> Option<BuiltIn> {
    Some(match name {
        "PointSize" => BuiltIn::PointSize,
        "HelperInvocation" => BuiltIn::HelperInvocation,
        "BaseVertex" => BuiltIn::BaseVertex,
        "BaseInstance" => BuiltIn::BaseInstance,
        "DrawIndex" => BuiltIn::DrawIndex,
        "DeviceIndex" => BuiltIn::DeviceIndex,
        _ => return None,
    })
}

/// Which side of which stage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Attributes,
    VertexOutputs,
    FragmentInputs,
    Colors,
}

struct Walk {
    side: Side,
    is_hlsl: bool,
    /// The compiler's name for the locations of this side.
    kind: &'static str,
    /// The compiler's own locations are no use: it did not know of some, or it let two overlap.
    needs_numbers: bool,
    varyings: Vec<Varying>,
}

/// What a variable has from the structs and arrays that it is in.
#[derive(Clone, Default)]
struct Outer {
    path: String,
    compiled_at: u32,
    array_lens: Vec<u32>,
}

pub(super) fn of(entry: &EntryPoint, outputs: bool, is_hlsl: bool) -> Result<Vec<Varying>, String> {
    let side = match (entry.stage.as_str(), outputs) {
        ("vertex", false) => Side::Attributes,
        ("vertex", true) => Side::VertexOutputs,
        ("fragment", false) => Side::FragmentInputs,
        ("fragment", true) => Side::Colors,
        _ => return Ok(Vec::new()),
    };
    let kind = if outputs { "varyingOutput" } else { "varyingInput" };
    let mut walk = Walk { side, is_hlsl, kind, needs_numbers: is_hlsl, varyings: Vec::new() };
    // The result has no place for an attribute but the function.
    let result = entry.result.iter().map(|result| (result, &entry.user_attribs));
    for (variable, attributes) in result.chain(entry.parameters.iter().map(|own| (own, &own.user_attribs))) {
        walk.visit(variable, attributes, &Outer::default(), &mut None)?;
    }
    if walk.needs_numbers {
        number(&mut walk.varyings);
    }
    Ok(walk.varyings)
}

impl Walk {
    /// `stated` is the location that the user wrote for a struct around it, which its members count up from.
    fn visit(
        &mut self,
        variable: &Variable,
        attributes: &[Attribute],
        outer: &Outer,
        stated: &mut Option<u32>,
    ) -> Result<(), String> {
        let Some(binding) = variable.binding(self.kind) else { return Ok(()) };
        let (lens, ty) = variable.ty.without_arrays();
        let own = Outer {
            path: if outer.path.is_empty() {
                variable.name.clone()
            } else {
                format!("{}.{}", outer.path, variable.name)
            },
            compiled_at: outer.compiled_at + binding.index(),
            array_lens: [&outer.array_lens[..], &lens].concat(),
        };
        let note = |note: Note| reflection::notes(attributes, note).next();
        let mut own_stated = note(Note::Location).map(|(_, location)| location);
        let stated = if own_stated.is_some() { &mut own_stated } else { stated };
        self.needs_numbers |= stated.is_some() || note(Note::BuiltIn).is_some() || !outer.array_lens.is_empty();
        if ty.kind == "struct" {
            for field in &ty.fields {
                self.visit(field, &field.user_attribs, &own, stated)?;
            }
            return Ok(());
        }

        let locations = binding.count() / lens.iter().fold(1_u32, |all, &len| all.saturating_mul(len)).max(1);
        let shape = self.shape(ty, locations, own.array_lens);
        let semantic = variable.semantic_name.as_ref().map(|name| name.to_ascii_uppercase());
        let semantic = semantic.as_deref().map(|name| name.trim_start_matches(RENAMED_SEMANTIC));
        let index = variable.semantic_index;
        let role = if let Some((name, _)) = note(Note::BuiltIn) {
            self.role_of_attribute(name)?
        } else if let Some(built_in) = semantic.and_then(|semantic| self.system_value(semantic)) {
            Role::BuiltIn { built_in: built_in as u32, index }
        } else {
            let is_target = self.side == Side::Colors && semantic == Some("SV_TARGET");
            let location = stated.or(is_target.then_some(index));
            *stated = stated.map(|location| location.saturating_add(shape.locations()));
            Role::Located {
                location: location.unwrap_or(own.compiled_at),
                is_implicit: location.is_none() && self.side != Side::Colors,
                semantic: semantic.map(|name| format!("{name}{index}")),
                blend_source: note(Note::BlendSource).map(|(_, source)| source),
            }
        };
        self.varyings.push(Varying { path: own.path, compiled_at: own.compiled_at, shape, role });
        Ok(())
    }

    /// DXC puts a row of a matrix in each location. Slang puts what its layout says, in so many `locations`.
    fn shape(&self, ty: &Type, locations: u32, mut array_lens: Vec<u32>) -> Shape {
        let scalar = ty.scalar().unwrap_or_default().to_owned();
        match ty.kind.as_str() {
            "matrix" if self.is_hlsl => Shape { scalar, len: ty.column_count, rows: Some(ty.row_count), array_lens },
            "matrix" => {
                array_lens.push(locations);
                Shape { scalar, len: ty.row_count * ty.column_count / locations.max(1), rows: None, array_lens }
            }
            _ => Shape { scalar, len: ty.len().max(1), rows: None, array_lens },
        }
    }

    /// Elsewhere these semantics are names like any other.
    fn system_value(&self, semantic: &str) -> Option<BuiltIn> {
        use Side::{Attributes, FragmentInputs, VertexOutputs};
        Some(match (semantic, self.side) {
            ("SV_POSITION", VertexOutputs) => BuiltIn::Position,
            ("SV_POSITION", FragmentInputs) => BuiltIn::FragCoord,
            ("SV_VERTEXID", Attributes) => BuiltIn::VertexIndex,
            ("SV_INSTANCEID", Attributes) => BuiltIn::InstanceIndex,
            ("SV_CLIPDISTANCE", VertexOutputs | FragmentInputs) => BuiltIn::ClipDistance,
            ("SV_CULLDISTANCE", VertexOutputs | FragmentInputs) => BuiltIn::CullDistance,
            ("SV_ISFRONTFACE", FragmentInputs) => BuiltIn::FrontFacing,
            _ => return None,
        })
    }

    fn role_of_attribute(&self, name: &str) -> Result<Role, String> {
        use BuiltIn::{BaseInstance, BaseVertex, DeviceIndex, DrawIndex, HelperInvocation, PointSize};
        match (built_in(name), self.side) {
            (Some(PointSize), Side::FragmentInputs) => Ok(Role::Absent),
            (Some(built_in @ PointSize), Side::VertexOutputs)
            | (Some(built_in @ (BaseVertex | BaseInstance | DrawIndex | DeviceIndex)), Side::Attributes)
            | (Some(built_in @ (HelperInvocation | DeviceIndex)), Side::FragmentInputs) => {
                Ok(Role::BuiltIn { built_in: built_in as u32, index: 0 })
            }
            _ => Err(format!("`vk::builtin(\"{name}\")` is on an input or output that cannot be that built-in")),
        }
    }
}

impl Shape {
    fn locations(&self) -> u32 {
        self.array_lens.iter().fold(self.rows.unwrap_or(1), |all, &len| all.saturating_mul(len)).min(MAX_LOCATIONS)
    }
}

/// Puts the varyings without a location one after another, around those that have one.
fn number(varyings: &mut [Varying]) {
    let mut stated = Vec::new();
    for varying in varyings.iter() {
        if let Role::Located { location, is_implicit: false, .. } = varying.role {
            stated.push(location..location.saturating_add(varying.shape.locations()));
        }
    }
    let mut next = 0_u32;
    for varying in varyings {
        let Role::Located { location, is_implicit: true, .. } = &mut varying.role else { continue };
        let count = varying.shape.locations();
        while let Some(taken) = stated.iter().find(|taken| taken.start < next.saturating_add(count) && next < taken.end)
        {
            next = taken.end;
        }
        *location = next;
        next = next.saturating_add(count);
    }
}
