//! Reads the SPIR-V of a rewritten shader, and does what its tokens could not.

mod initial_values;
mod outputs;
mod rectangles;

use std::path::Path;

use super::built_ins::{DEPTH_RANGE, RENDER_TARGET};
use super::interface::BLOCK_PREFIX;
use super::names::{PREFIX, as_written};
use super::{Declarations, Variable};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::input::{Input, OpenglFacts};
use crate::compiler::ir::{Id, Module, Struct, Type, ValueId};
use crate::compiler::read::spirv;

pub(crate) fn read(bytes: &[u8], declarations: &Declarations, path: &Path) -> Result<Input, Diagnostic> {
    let with_rectangles = rectangles::mark(bytes);
    let mut input = spirv::read(with_rectangles.as_deref().unwrap_or(bytes), path)?;
    catch_panic(path, || {
        let module = &mut input.module;
        if with_rectangles.is_some() {
            rectangles::lower(module)?;
        }
        outputs::split_frag_data(module)?;
        let mut facts = OpenglFacts { frag_coord: declarations.frag_coord, ..OpenglFacts::default() };
        for variable in &declarations.variables {
            note_variable(module, variable, &mut facts);
        }
        initial_values::take(module)?;
        outputs::finish_vertex(module, declarations.maps_depth)?;
        restore_names(module);
        input.facts.opengl = Some(facts);
        Ok(input)
    })
}

fn find_global(module: &Module, name: &str) -> Option<ValueId> {
    let globals =
        || module.globals.iter().copied().filter(|&id| module.global(id).is_io() || module.global(id).is_resource());
    let is_block = |&id: &ValueId| {
        let ty = module.innermost(module.global(id).ty);
        matches!(module.ty(ty), Type::Struct(_)) && *module.structure(ty).name == *name
    };
    globals().find(|&id| module.name(id).is_some_and(|own| **own == *name)).or_else(|| globals().find(is_block))
}

fn note_variable(module: &mut Module, variable: &Variable, facts: &mut OpenglFacts) {
    let Some(id) = find_global(module, &variable.name) else { return };
    if !variable.is_numbered {
        // The compiler's numbers mean nothing, and the linker gives new ones.
        module.edit_global(id, |global| {
            if global.is_io() {
                (global.io.location, global.io.has_implicit_location) = (Some(0), true);
            } else {
                (global.binding, global.has_implicit_binding) = (Some(0), true);
            }
        });
    }
    match variable.name.as_str() {
        RENDER_TARGET => facts.render_target = Some(id),
        DEPTH_RANGE => {
            facts.depth_range = Some(id);
            let float = module.members(module.global(id).ty)[1].ty;
            let far = module.float(float, 1.0);
            initial_values::set(module, id, 1, far);
        }
        name if name.starts_with(BLOCK_PREFIX) => {
            // Errors about it then find the uniform's line.
            module.set_name(id, Some(name[BLOCK_PREFIX.len()..].into()));
            facts.loose_uniforms.push(id);
        }
        name => facts.names.push((id, as_written(name))),
    }
}

fn restore_names(module: &mut Module) {
    let mut values = [&module.globals[..], &module.spec_constants].concat();
    let mut functions = Vec::new();
    for function in &module.functions {
        values.extend(function.params.iter().chain(&function.variables));
        functions.push(function.id);
    }
    for id in values {
        restore_name(module, id);
    }
    for id in functions {
        restore_name(module, id);
    }
    module.retype(|module, ty| {
        if !matches!(module.ty(ty), Type::Struct(_)) {
            return ty;
        }
        let mut structure = Struct::clone(module.structure(ty));
        for name in structure.members.iter_mut().map(|member| &mut member.name).chain([&mut structure.name]) {
            *name = as_written(name).into();
        }
        module.intern_struct(structure)
    });
}

fn restore_name(module: &mut Module, id: impl Id) {
    if let Some(name) = module.name(id).and_then(|name| name.strip_prefix(PREFIX)) {
        module.set_name(id, Some(name.into()));
    }
}
