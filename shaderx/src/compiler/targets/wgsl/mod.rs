//! The WebGPU Shading Language.

mod bindings;
mod capabilities;
mod limits;
mod passes;
mod printer;
mod sample_position;
mod verbatim;

use super::backend::Backend;
use crate::compiler::Options;
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::ir::Module;
use crate::compiler::link::{Linked, Unit};
use crate::compiler::model::Code;
use crate::compiler::passes::{Context, Runner};
use crate::compiler::text::names::Namer;

pub(super) const BACKEND: Backend = Backend { capabilities: capabilities::CAPABILITIES, bind, translate };

fn bind(linked: &mut Linked, units: &[Unit], options: &Options) {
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
        if let Some(text) = &context.facts.verbatim {
            return verbatim::pass_on(text, &module, context);
        }
        runner.run(passes::PASSES, &mut module, context)?;
        printer::print(&module, context)
    }));
}
