//! Functions, and the parameters by which they get the globals that they use.

use super::{Printer, entry_points, fragment_inputs, resources};
use crate::compiler::ir::{Function, Global, StorageClass};
use crate::compiler::lists::CollectVec;
use crate::compiler::text::signature;

pub(super) fn function(p: &mut Printer<'_>, function: &Function) {
    let module = p.module;
    let passed_globals = p.begin_function(function);
    if let Some(entry) = module.entry_point_of(function.id) {
        return entry_points::print(p, entry, function, &passed_globals);
    }
    let mut params = function
        .params
        .iter()
        .map(|&id| format!("{} {}", p.type_name(module.type_of(id)), p.name_of(id)))
        .collect_vec();
    for &id in &passed_globals {
        let Global { class, ty, .. } = *module.global(id);
        params.push(match (p.context.resource(module, id), class) {
            (Some(resource), _) => resources::parameter(p, id, resource).without_attribute(),
            (None, StorageClass::Input) => fragment_inputs::parameters(p, id),
            (None, StorageClass::Workgroup) => format!("threadgroup {}& {}", p.type_name(ty), p.name_of(id)),
            (None, StorageClass::Private) => format!("thread {}& {}", p.type_name(ty), p.name_of(id)),
            (None, other) => p.unsupported(other).to_owned(),
        });
    }
    let start = format!("static inline {} {}", p.type_name(function.result), p.name_of(function.id));
    p.braces(&signature(&start, &params, ""), |p| p.body(function));
}
