//! Gives each entry point one plain variable for each location and built-in that it needs.
//!
//! ```text
//! before: layout(location = 0) out Block { mat2 turn; int id; } block;
//! after:  location 0: vec2 block_turn_0;   location 1: vec2 block_turn_1;   location 2: int block_id
//! ```
//!
//! Blocks, matrices, arrays and shared locations are taken apart, and what is inactive goes. The
//! plain variables have the locations, widths and interpolations that linking chose.
//!
//! In a program with a tessellation, geometry or mesh stage, what passes between the stages stays as it is declared.

mod built_ins;
mod inputs;
mod outputs;
mod plan;

use self::outputs::Outputs;
use self::plan::Plan;
pub(crate) use super::sample_shading::is_per_sample;
use super::{Context, Result, dead_code};
use crate::compiler::ir::{Io, Module, Rewrite, StorageClass, Struct, View};

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let plan = Plan::make(module, context)?;
    let outputs = Outputs::new(module, &plan, context.options.flip_y);
    module.rewrite(|b, inst| {
        match inst.view() {
            _ if inst.pointer().is_some_and(|pointer| b.class_of(pointer) == Some(StorageClass::Input)) => {
                return Ok(inputs::rewrite(b, inst, &plan));
            }
            View::Load { pointer } | View::Store { pointer, .. }
                if matches!(b.class_of(pointer), Some(StorageClass::Output))
                    && plan.parts(b.root(pointer)).is_some() =>
            {
                inst.set_pointer(outputs.redirect(b, pointer));
            }
            View::Return { value: None } => outputs.write_back(b),
            _ => {}
        }
        Ok(Rewrite::Keep)
    })?;
    // Only the access chains of the old variables are left, and nothing uses them.
    dead_code::run(module)?;
    module.globals.retain(|&variable| plan.parts(variable).is_none());
    if !plan.keeps_any() {
        remove_member_decorations(module);
    }
    Ok(())
}

/// What were blocks are now the types of private variables.
fn remove_member_decorations(module: &mut Module) {
    module.retype(|module, ty| {
        if module.members(ty).iter().all(|member| member.io == Io::default()) {
            return ty;
        }
        let mut structure = Struct::clone(module.structure(ty));
        for member in &mut structure.members {
            member.io = Io::default();
        }
        module.intern_struct(structure)
    });
}
