//! The WebGPU Shading Language.

mod bindings;
mod capabilities;
mod limits;
mod needs;
mod passes;
mod printer;
mod sample_position;
mod verbatim;
mod wgpu_dialect;

use super::backend::Backend;
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::ir::Module;
use crate::compiler::link::{Linked, Unit};
use crate::compiler::model::{Code, Wgsl};
use crate::compiler::passes::{Context, Runner};
use crate::compiler::text::names::Namer;
use crate::compiler::{Options, WgslDialect};

pub(super) const BACKEND: Backend = Backend { capabilities: capabilities::CAPABILITIES, bind, translate };

fn bind(linked: &mut Linked, units: &[Unit], options: &Options) {
    if options.wgsl_dialect == WgslDialect::Wgpu {
        for Unit { module, .. } in units.iter().filter(|unit| unit.facts.verbatim.is_none()) {
            wgpu_dialect::describe(&mut linked.interface.resources, module, options);
        }
    }
    // The user's own text cannot follow the others, so it has the last word.
    for Unit { module, .. } in units.iter().filter(|unit| unit.facts.verbatim.is_some()) {
        bindings::describe_verbatim(&mut linked.interface.resources, module);
    }
    bindings::assign(&mut linked.interface.resources, options);
    let mut reflected = linked.interface.entry_points.iter_mut();
    for Unit { module, facts, .. } in units {
        let mut names = Namer::new(printer::vocabulary());
        for (entry, reflected) in module.entry_points.iter().zip(&mut reflected) {
            reflected.wgsl_name =
                if facts.verbatim.is_some() { entry.name.to_string() } else { names.entry_point(module, entry) };
        }
    }
}

fn translate(mut module: Module, context: &Context<'_>, runner: &mut Runner<'_>, code: &mut Code) {
    let sources = module.sources.clone();
    code.wgsl = Some(catch_panic(sources.path(), || {
        let wgsl = if let Some(text) = &context.facts.verbatim {
            verbatim::pass_on(text, &module, context)?
        } else {
            let context = &match context.options.wgsl_dialect {
                WgslDialect::Webgpu => Context { ..*context },
                WgslDialect::Wgpu => Context { capabilities: &wgpu_dialect::CAPABILITIES, ..*context },
            };
            runner.run(passes::PASSES, &mut module, context)?;
            printer::print(&module, context)?
        };
        Ok(Wgsl { limits: needs::limits(&module), ..wgsl })
    }));
}
