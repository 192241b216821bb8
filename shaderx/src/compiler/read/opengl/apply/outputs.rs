//! Makes a stage's outputs what OpenGL passes on.

use std::collections::BTreeMap;

use crate::compiler::Diagnostic;
use crate::compiler::ir::{Builder, BuiltIn, Global, Io, Math, Module, Op, Rewrite, StorageClass, ValueId, View};
use crate::compiler::read::opengl::names::PREFIX;

/// Does what OpenGL does to a vertex after the shader has returned.
pub(super) fn finish_vertex(module: &mut Module, maps_depth: bool) -> Result<(), Diagnostic> {
    let (mut position, mut colors) = (None, Vec::new());
    for &id in module.globals.iter().filter(|&&id| module.global(id).class == StorageClass::Output) {
        let mut members = (0..).zip(module.members(module.global(id).ty));
        if let Some((index, _)) = members.find(|(_, member)| member.io.built_in == Some(BuiltIn::Position)) {
            position = Some((id, index)).filter(|_| maps_depth);
        }
        if let Some("gl_FrontColor" | "gl_FrontSecondaryColor") = module.display_name(id).strip_prefix(PREFIX) {
            colors.push(id);
        }
    }
    if position.is_none() && colors.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if inst.op == Op::Return && b.entry_point_of(b.function.id).is_some() {
            if let Some((block, member)) = position {
                map_depth(b, block, member);
            }
            for &color in &colors {
                let value = b.load(color);
                let ty = b.type_of(value);
                let (zero, one) = (b.zero(ty), b.float(ty, 1.0));
                let clamped = b.math(Math::FClamp, &[value, zero, one]);
                b.store(color, clamped);
            }
        }
        Ok(Rewrite::Keep)
    })
}

/// OpenGL's clip-space depth runs from `-w` to `w`, and that of the targets from 0.
fn map_depth(b: &mut Builder<'_>, block: ValueId, member: u32) {
    let (z_pointer, w_pointer) = (b.chain_at(block, &[member, 2]), b.chain_at(block, &[member, 3]));
    let (z, w) = (b.load(z_pointer), b.load(w_pointer));
    let ty = b.type_of(z);
    let (sum, half) = (b.binary(Op::FAdd, z, w), b.float(ty, 0.5));
    let depth = b.binary(Op::FMul, sum, half);
    b.store(z_pointer, depth);
}

/// Makes an output of each element of `gl_FragData` that is written, so that the host needs no other colour target.
pub(super) fn split_frag_data(module: &mut Module) -> Result<(), Diagnostic> {
    let Some(array) = super::find_global(module, &format!("{PREFIX}gl_FragData")) else { return Ok(()) };
    let may_be_any = module.find(|inst| match inst.view() {
        View::AccessChain { base, indices: &[index, ..] } => base == array && module.index(index).is_none(),
        _ => inst.args.contains(&array),
    });
    if may_be_any.is_some() {
        return Ok(());
    }
    let (ty, mut elements) = (module.element(module.global(array).ty, 0), BTreeMap::new());
    module.follow_pointers([array], |b, inst, old, path| {
        let location = b.index(path.indices[0]).unwrap_or(0);
        let element = *elements.entry(location).or_insert_with(|| {
            let io = Io { location: Some(location), ..Io::default() };
            b.add_global(
                Some(format!("gl_FragData{location}").into()),
                Global { io, ..Global::new(StorageClass::Output, ty) },
            )
        });
        inst.substitute(old, b.chain(element, &path.indices[1..]));
        Ok(Rewrite::Keep)
    })?;
    module.globals.retain(|&id| id != array);
    for entry in &mut module.entry_points {
        entry.interface.retain(|&id| id != array);
        entry.interface.extend(elements.values());
    }
    Ok(())
}
