//! The way from what the readers return to code: reflect, link, and hand over to each target.

use std::path::Path;

use super::diagnostic::catch_panic;
use super::input::Input;
use super::link::{self, Linked, Unit};
use super::model::{Code, Program};
use super::passes::{self, Context, Runner};
use super::{Diagnostic, Options, reflect, targets};
use crate::compiler::lists::CollectVec;

pub(super) fn run(inputs: &[&Input], options: &Options, runner: &mut Runner<'_>) -> Result<Program, Vec<Diagnostic>> {
    let mut options = options.clone();
    for Input { facts, .. } in inputs {
        options.argument_buffers.extend(&facts.argument_buffers);
        options.immediates |= facts.has_immediates;
    }
    let path = inputs.first().map_or(Path::new(""), |input| input.module.sources.path());
    let linked = catch_panic(path, || Ok(link_program(inputs, &options, runner))).map_err(|error| vec![error])?;
    let (units, Linked { interface, ports, usages, .. }) = linked?;

    let mut entries = 0..0;
    let mut codes = Vec::new();
    for (index, Unit { module, facts, .. }) in units.into_iter().enumerate() {
        entries = entries.end..entries.end + module.entry_points.len();
        let mut code = Code { wgsl: None, msl: None, spirv: None };
        let copies = std::iter::repeat_n(module, options.targets.len());
        for (&target, module) in options.targets.iter().zip(copies) {
            let backend = targets::backend(target);
            let context = Context {
                capabilities: &backend.capabilities,
                options: &options,
                interface: &interface,
                facts: &facts,
                module: index,
                ports: &ports[entries.clone()],
                linked_usages: &usages[entries.clone()],
            };
            (backend.translate)(module, &context, runner, &mut code);
        }
        codes.push(code);
    }
    Ok(Program { interface, code: codes })
}

fn link_program(
    inputs: &[&Input],
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(Vec<Unit>, Linked), Vec<Diagnostic>> {
    let mut inputs = inputs.iter().map(|&input| input.clone()).collect_vec();
    let mut interface = link::settle_constants(&mut inputs, options).map_err(|error| vec![error])?;
    for structure in inputs.iter().flat_map(|input| reflect::addressed_structs(&input.module, &input.facts)) {
        if !interface.addressed_types.contains(&structure) {
            interface.addressed_types.push(structure);
        }
    }
    let (mut units, mut errors) = (Vec::new(), Vec::new());
    for input in inputs {
        match prepare(input, runner) {
            Ok(unit) => units.push(unit),
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut linked = link::link(&mut units, interface, options)?;
    // The reflection is the same whichever targets are asked for, so all of them bind.
    for backend in targets::all() {
        (backend.bind)(&mut linked, &units, options);
    }
    Ok((units, linked))
}

/// Declarations are read first, since the passes remove what is not used.
fn prepare(Input { mut module, facts }: Input, runner: &mut Runner<'_>) -> Result<Unit, Diagnostic> {
    let declarations = reflect::declarations(&module, &facts)?;
    runner.run(passes::BEFORE_LINKING, &mut module, &facts)?;
    Ok(Unit { module, facts, declarations })
}
