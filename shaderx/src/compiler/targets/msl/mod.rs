//! The Metal Shading Language.

mod bindings;
mod capabilities;
mod float_rules;
mod limits;
mod passes;
mod printer;
mod storage_textures;

use self::float_rules::FloatRules;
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
    bindings::assign(&mut linked.interface, &linked.attachments, options);
    let mut reflected = linked.interface.entry_points.iter_mut();
    for Unit { module, .. } in units {
        let mut names = Namer::new(printer::vocabulary());
        for (entry, reflected) in module.entry_points.iter().zip(&mut reflected) {
            reflected.msl_name = names.entry_point(module, entry);
        }
    }
}

fn translate(mut module: Module, context: &Context<'_>, runner: &mut Runner<'_>, code: &mut Code) {
    let sources = module.sources.clone();
    code.msl = Some(catch_panic(sources.path(), || {
        if let Some(refusal) = &context.facts.incomplete {
            return Err(refusal.clone());
        }
        let float_rules = FloatRules::of(&module, context.options);
        runner.run(passes::PASSES, &mut module, context)?;
        printer::print(&module, context, float_rules)
    }));
}
