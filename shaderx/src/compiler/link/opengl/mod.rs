//! What OpenGL settles when it links a program. Afterwards its shaders are like any others.
//!
//! | File | Decides |
//! |---|---|
//! | `uniforms` | where each loose uniform is in the program's one block |
//! | `window` | how window coordinates run, and what the host must supply for that |
//! | `bindings` | the binding of each block, texture and image |
//! | `locations` | the location of each attribute, varying and output |

mod bindings;
mod locations;
mod uniforms;
mod window;

use super::Unit;
use crate::compiler::ir::ValueId;
use crate::compiler::{Diagnostic, Options};

pub(super) fn link(units: &mut [Unit], options: &Options) -> Result<(), Diagnostic> {
    if units.iter().all(|unit| unit.facts.opengl.is_none()) {
        return Ok(());
    }
    uniforms::gather(units)?;
    for unit in &mut *units {
        window::apply(unit, options.flip_y)?;
    }
    bindings::assign(units);
    locations::assign(units)
}

impl Unit {
    /// Each input, output and resource of an OpenGL shader, with the name by which it meets another stage's.
    fn opengl_names(&self) -> &[(ValueId, String)] {
        self.facts.opengl.as_ref().map_or(&[], |facts| &facts.names)
    }

    fn forget(&mut self, variable: ValueId) {
        self.declarations.retain(|declaration| declaration.variable != variable);
        self.module.globals.retain(|&id| id != variable);
    }
}
