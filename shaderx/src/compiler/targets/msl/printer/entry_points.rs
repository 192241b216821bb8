//! Entry points: their parameters, their attributes, and the variables that live in them.

use super::stage_io::{self, Slot};
use super::{Msl, Printer, fragment_inputs, resources, vertex_functions};
use crate::compiler::ir::{EntryPoint, Function, Global, Length, StorageClass, Type, ValueId};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;
use crate::compiler::text::{Dialect, join, signature};

/// How an entry point gets its inputs.
#[derive(Default)]
pub(super) struct Inputs {
    pub params: Vec<Slot>,
    /// The members of its `[[stage_in]]` struct.
    pub members: Vec<Slot>,
    /// The statements that make the other inputs from those.
    pub prologue: Vec<String>,
}

pub(super) fn print(p: &mut Printer<'_>, entry: &EntryPoint, function: &Function, passed_globals: &[ValueId]) {
    let module = p.module;
    let own = entry.interface.iter().copied().filter(|&id| module.global(id).resource.is_none());
    let (inputs, outputs): (Vec<ValueId>, Vec<ValueId>) =
        own.partition(|&id| module.global(id).class == StorageClass::Input);
    let input_names = inputs.iter().map(|&id| p.name_of(id)).collect_vec();

    let (params, prologue) = parameters(p, entry, &inputs, passed_globals);
    let names = p.bind_outputs(&outputs);
    let mut members = outputs.iter().zip(names).map(|(&id, name)| stage_io::slot(p, entry, id, name)).collect_vec();
    let copies = vertex_functions::add_clip_varyings(&mut members);
    let result = stage_io::declare_struct(p, &format!("{:?}Output", entry.stage), &members);
    let body = |p: &mut Printer<'_>| {
        for statement in &prologue {
            p.put(statement);
        }
        for &id in passed_globals {
            declare_global(p, id);
        }
        if let (Some(name), Some(ty)) = (p.result.clone(), &result) {
            p.put_parts(&[ty, " ", &name, " = {};"]);
        }
        p.body(function);
    };

    let (name, result) = (p.name_of(function.id), result.as_deref().unwrap_or("void"));
    let declarations = params.iter().map(Slot::declaration).collect_vec();
    match entry.stage {
        Stage::Vertex => {
            let shader = vertex_functions::Shader { name: &name, params: &params, result, members: &members, copies };
            vertex_functions::print(p, &shader, body);
        }
        Stage::Fragment => {
            let attribute = if entry.early_fragment_tests { "[[early_fragment_tests]] " } else { "" };
            p.braces(&signature(&format!("{attribute}fragment {result} {name}"), &declarations, ""), body);
        }
        Stage::Compute => {
            // Without this a pipeline may allow fewer threads than the workgroup has.
            if let Some(threads) = module.fixed_workgroup_len(entry) {
                p.require((2, 1));
                p.put(&format!("[[max_total_threads_per_threadgroup({threads})]]"));
            }
            p.braces(&signature(&format!("kernel {result} {name}"), &declarations, ""), body);
        }
        _ => unreachable!("the support pass refuses the stages that Metal lacks"),
    }
    // Other entry points may share them.
    for (id, name) in inputs.into_iter().zip(input_names) {
        p.bind(id, name);
    }
}

/// The parameters, and the statements that the function starts with. Binds each input to its text.
fn parameters(
    p: &mut Printer<'_>,
    entry: &EntryPoint,
    variables: &[ValueId],
    passed_globals: &[ValueId],
) -> (Vec<Slot>, Vec<String>) {
    let (stage_in, mut inputs) = (p.names.local(Some("in")), Inputs::default());
    let mut plain = variables.to_vec();
    if entry.stage == Stage::Fragment {
        plain = fragment_inputs::add(p, variables, &stage_in, &mut inputs);
    }
    for id in plain {
        let slot = stage_io::slot(p, entry, id, p.name_of(id));
        if p.module.global(id).io.location.is_some() {
            p.bind(id, join(&[&stage_in, ".", &slot.name]));
            inputs.members.push(slot);
        } else {
            inputs.params.push(slot);
        }
    }

    let mut params = Vec::new();
    if let Some(ty) = stage_io::declare_struct(p, &format!("{:?}Input", entry.stage), &inputs.members) {
        params.push(Slot::new(&ty, stage_in, "stage_in"));
    }
    for &id in passed_globals {
        let Some(resource) = p.context.resource(p.module, id) else { continue };
        let mut slot = resources::parameter(p, id, resource);
        let is_own_slot = resources::argument_buffer_of(p, id).is_none();
        slot.attribute += resources::raster_order(resource, entry.interlock.is_some() && is_own_slot);
        params.push(slot);
    }
    params.append(&mut inputs.params);
    (params, inputs.prologue)
}

/// Private and workgroup variables live in the entry point.
fn declare_global(p: &mut Printer<'_>, id: ValueId) {
    let Global { class, ty, initializer, .. } = *p.module.global(id);
    let declaration = match class {
        StorageClass::Private => {
            let value = initializer.map(|value| p.value(value));
            Msl::local(p, &p.name_of(id), ty, value.as_deref(), true)
        }
        StorageClass::Workgroup => {
            // Earlier versions cannot construct a matrix in threadgroup memory.
            if p.module.contains_type(ty, |ty| matches!(ty, Type::Matrix { .. })) {
                p.require((3, 0));
            }
            let ty = match p.module.ty(ty) {
                Type::Array { element, len: len @ Length::Constant(_), .. } => {
                    let name = p.names.local(Some(&format!("{}_length", p.name_of(id))));
                    p.put(&format!("constexpr int {name} = {};", super::length(p, len)));
                    format!("array<{}, {name}>", p.type_name(element)).into()
                }
                _ => p.type_name(ty),
            };
            format!("threadgroup {ty} {};", p.name_of(id))
        }
        _ => return,
    };
    p.put(&declaration);
}
