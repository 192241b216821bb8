//! Puts the loose uniforms of all stages in one block, by the rules of std140.
//!
//! ```text
//! x.vert  uniform mat4 mvp; uniform float time;       =>    Uniforms { mvp at 0, time at 64, tint at 80 }
//! x.frag  uniform float time; uniform vec4 tint;
//! ```
//!
//! The reflection has all of them, and a stage's code those that it reads.

use crate::compiler::Diagnostic;
use crate::compiler::ir::{self, Global, Rewrite, StorageClass, ValueId};
use crate::compiler::link::Unit;
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::{Member, ResourceKind, Struct, Type};
use crate::compiler::reflect::Declaration;
use crate::layout::{Layout, Rule};

/// The names of the block and of its variable, and those to use if a shader has taken either.
const NAMES: [&str; 2] = ["Uniforms", "uniforms"];
const OTHER_NAMES: [&str; 2] = ["LooseUniforms", "loose_uniforms"];

pub(super) fn gather(units: &mut [Unit]) -> Result<(), Diagnostic> {
    let [name, variable] = if units.iter().any(takes_the_names) { OTHER_NAMES } else { NAMES };
    let block = lay_out(units, name)?;
    for unit in units {
        join_blocks(unit, &block, variable)?;
    }
    Ok(())
}

fn takes_the_names(unit: &Unit) -> bool {
    let is_loose = |variable| unit.facts.opengl.as_ref().is_some_and(|facts| facts.loose_uniforms.contains(&variable));
    let module = &unit.module;
    let mut structs = module.type_ids().iter().copied().filter(|&ty| !module.members(ty).is_empty());
    structs.any(|ty| *module.structure(ty).name == *NAMES[0])
        || unit.declarations.iter().any(|own| own.name == NAMES[1] && !is_loose(own.variable))
}

/// The reader gives each loose uniform a block of its own.
fn loose_uniforms(unit: &Unit) -> Vec<(&Declaration, &Member)> {
    let mut uniforms = Vec::new();
    for &variable in unit.facts.opengl.iter().flat_map(|facts| &facts.loose_uniforms) {
        if let Some(declaration) = unit.declarations.iter().find(|declaration| declaration.variable == variable)
            && let ResourceKind::Buffer { ty: Type::Struct(block), .. } = &declaration.kind
        {
            uniforms.push((declaration, &block.members[0]));
        }
    }
    uniforms
}

fn lay_out(units: &[Unit], name: &str) -> Result<Struct, Diagnostic> {
    let mut in_order = units.iter().collect_vec();
    sort_by_key(&mut in_order, |unit| unit.module.entry_points.first().map(|entry| entry.stage as u8));

    let mut layout = Rule::Std140.structure();
    let mut known: Vec<(Member, &Unit, ValueId)> = Vec::new();
    for unit in in_order {
        for (declaration, member) in loose_uniforms(unit) {
            let Some((first, first_unit, variable)) = known.iter_mut().find(|(first, ..)| first.name == member.name)
            else {
                let offset = layout.push(Layout { size: member.ty.size(), align: alignment(&member.ty) });
                known.push((Member { offset, ..member.clone() }, unit, declaration.variable));
                continue;
            };
            first.initial = first.initial.take().or_else(|| member.initial.clone());
            let differs = match &member.initial {
                _ if first.ty != member.ty => "type",
                Some(_) if first.initial != member.initial => "initial value",
                Some(_) | None => continue,
            };
            let message = format!("the uniform `{}` has another {differs} in another stage", member.name);
            return Err((unit.module.error(unit.module.declaration_line(declaration.variable), message))
                .and_at(
                    first_unit.module.location(first_unit.module.declaration_line(*variable)),
                    "the other declaration",
                )
                .help("the stages share a uniform by its name, so declare it alike in both, or rename one"));
        }
    }
    let members = known.into_iter().map(|(member, ..)| member).collect_vec();
    Ok(Struct { name: name.to_owned(), size: layout.finish().size, members })
}

fn alignment(ty: &Type) -> u32 {
    match *ty {
        Type::Scalar(scalar) => Rule::Std140.scalar(scalar).align,
        Type::Vector { scalar, len } => Rule::Std140.vector(scalar, len).align,
        Type::Matrix { scalar, columns, rows, major, .. } => Rule::Std140.matrix(scalar, columns, rows, major).align,
        Type::Array { ref element, .. } => alignment(element).max(16),
        Type::Struct(ref inner) => inner.members.iter().map(|member| alignment(&member.ty)).fold(16, u32::max),
    }
}

/// Puts the program's block in the place of a unit's own.
fn join_blocks(unit: &mut Unit, block: &Struct, name: &str) -> Result<(), Diagnostic> {
    let uniforms = loose_uniforms(unit);
    let Some(&(first, _)) = uniforms.first() else { return Ok(()) };
    let declared = uniforms.iter().map(|(declaration, _)| declaration.variable).collect_vec();
    let first = first.clone();

    let module = &mut unit.module;
    let is_used = module.used_from(module.entry_points[0].function);
    let (mut active, mut members) = (Vec::new(), Vec::new());
    for Member { name, offset, .. } in &block.members {
        for &variable in declared.iter().filter(|&&variable| is_used[variable]) {
            let own = &module.members(module.global(variable).ty)[0];
            if *own.name == **name {
                active.push(variable);
                members.push(ir::Member { offset: Some(*offset), ..own.clone() });
            }
        }
    }
    // A block needs a member, even if no code will have it.
    if members.is_empty() {
        members = module.members(module.global(first.variable).ty).to_vec();
    }
    let ty = module.intern_struct(ir::Struct::new(block.name.as_str().into(), members));
    let global =
        Global { binding: Some(0), line: module.global(first.variable).line, ..Global::new(StorageClass::Uniform, ty) };
    let joined = module.add_global(Some(name.into()), global);
    module.follow_pointers(active.iter().copied(), |b, inst, old, path| {
        let mut indices = path.indices.clone();
        indices[0] = b.uint(active.iter().position(|&variable| variable == path.variable).unwrap_or(0) as u32);
        inst.substitute(old, b.chain(joined, &indices));
        Ok(Rewrite::Keep)
    })?;

    for variable in declared {
        unit.forget(variable);
    }
    let (ty, min_size) = (Type::Struct(block.clone()), block.size);
    let kind = ResourceKind::Buffer { storage: None, ty, min_size, dynamic_offset: false };
    unit.declarations.push(Declaration { variable: joined, name: name.to_owned(), kind, ..first });
    if let Some(facts) = &mut unit.facts.opengl {
        // No shader can write this name, so none of its own blocks is taken for this one.
        facts.names.insert(0, (joined, String::new()));
    }
    Ok(())
}
