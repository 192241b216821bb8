//! Functions and entry points.

use super::resources;
use crate::compiler::Target;
use crate::compiler::ir::{
    BuiltIn, DepthPromise, EntryPoint, Function, Global, Id, Interpolation, Length, StorageClass, Type,
};
use crate::compiler::model::Stage;
use crate::compiler::passes::built_ins;
use crate::compiler::text::Writer;

const MAX_ATTRIBUTES: u32 = 31;
const MAX_COLOR_ATTACHMENTS: u32 = 8;

pub(super) fn function(w: &mut Writer<'_>, function: &Function) {
    let module = w.module;
    let carried = w.begin_function(function);
    if let Some(entry) = module.entry_points.iter().find(|entry| entry.function == function.id) {
        return entry_point(w, entry, function, &carried);
    }
    let mut params: Vec<String> =
        function.params.iter().map(|&id| format!("{} {}", w.type_name(module.type_of(id)), w.name_of(id))).collect();
    for &id in &carried {
        let Global { class, ty, .. } = *module.global(id);
        params.push(match (w.context.resource(module, id), class) {
            (Some(resource), _) => resources::parameter(w, id, resource).0,
            (None, StorageClass::Input) => format!("{} {}", w.type_name(ty), w.name_of(id)),
            (None, StorageClass::Workgroup) => format!("threadgroup {}& {}", w.type_name(ty), w.name_of(id)),
            (None, _) => format!("thread {}& {}", w.type_name(ty), w.name_of(id)),
        });
    }
    let start = format!("static inline {} {}", w.type_name(function.result), w.name_of(function.id));
    w.braces(&Writer::signature(&start, &params, ""), |w| w.body(function));
}

fn entry_point(w: &mut Writer<'_>, entry: &EntryPoint, function: &Function, carried: &[Id]) {
    let module = w.module;
    let own = entry.interface.iter().copied().filter(|&id| module.global(id).resource.is_none());
    let (inputs, outputs): (Vec<Id>, Vec<Id>) = own.partition(|&id| module.global(id).class == StorageClass::Input);
    let (varyings, built_ins): (Vec<Id>, Vec<Id>) =
        inputs.iter().partition(|&&id| module.global(id).io.location.is_some());
    let names: Vec<String> = varyings.iter().map(|&id| w.name_of(id)).collect();
    let mut params = Vec::new();
    if let Some(ty) = io_struct(w, entry, "Input", &varyings, &names) {
        let input = w.names.local(Some("in"));
        varyings.iter().zip(&names).for_each(|(&id, name)| w.bind(id, format!("{input}.{name}")));
        params.push(format!("{ty} {input} [[stage_in]]"));
    }
    for &id in carried {
        let Some(resource) = w.context.resource(module, id) else { continue };
        let (declaration, attribute) = resources::parameter(w, id, resource);
        let is_own_slot = resources::argument_buffer_of(w, id).is_none();
        let order = resources::raster_order(resource, entry.interlock.is_some() && is_own_slot);
        params.push(format!("{declaration} [[{attribute}{order}]]"));
    }
    params.extend(built_ins.iter().map(|&id| io(w, entry, id, &w.name_of(id))));
    let members = w.bind_outputs(&outputs);
    let result = io_struct(w, entry, "Output", &outputs, &members);
    let stage = match entry.stage {
        Stage::Vertex => "vertex",
        Stage::Fragment if entry.early_fragment_tests => "[[early_fragment_tests]] fragment",
        Stage::Fragment => "fragment",
        Stage::Compute => "kernel",
    };
    let start = format!("{stage} {} {}", result.as_deref().unwrap_or("void"), w.name_of(function.id));
    w.braces(&Writer::signature(&start, &params, ""), |w| {
        carried.iter().for_each(|&id| declare_global(w, id));
        w.result.clone().zip(result).into_iter().for_each(|(name, ty)| w.put(&format!("{ty} {name} = {{}};")));
        w.body(function);
    });
    varyings.into_iter().zip(names).for_each(|(id, name)| w.bind(id, name));
}

/// Private and workgroup variables live in the entry point.
fn declare_global(w: &mut Writer<'_>, id: Id) {
    let Global { class, ty, initializer, .. } = *w.module.global(id);
    let declaration = match class {
        StorageClass::Private => {
            let value = initializer.map(|value| w.value(value));
            w.dialect.local(w, &w.name_of(id), ty, value.as_deref(), true)
        }
        StorageClass::Workgroup => {
            // Earlier versions cannot construct a matrix in threadgroup memory.
            if w.module.find_in_type(ty, &mut |ty| matches!(ty, Type::Matrix { .. }).then_some(())).is_some() {
                w.require((3, 0));
            }
            let ty = match w.module.ty(ty) {
                Type::Array { element, len: len @ Length::Constant(_), .. } => {
                    let name = w.names.local(Some(&format!("{}_length", w.name_of(id))));
                    w.put(&format!("constexpr int {name} = {};", super::length(w, len)));
                    format!("array<{}, {name}>", w.type_name(element)).into()
                }
                _ => w.type_name(ty),
            };
            format!("threadgroup {ty} {};", w.name_of(id))
        }
        _ => return,
    };
    w.put(&declaration);
}

fn io_struct(
    w: &mut Writer<'_>,
    entry: &EntryPoint,
    direction: &str,
    variables: &[Id],
    names: &[String],
) -> Option<String> {
    let members: Vec<String> = variables.iter().zip(names).map(|(&id, name)| io(w, entry, id, name)).collect();
    let name = (!members.is_empty()).then(|| w.names.global(&format!("{:?}{direction}", entry.stage)))?;
    w.structs += &format!("\nstruct {name} {{\n    {};\n}};\n", members.join(";\n    "));
    Some(name)
}

/// A parameter or a member, with its attributes.
fn io(w: &mut Writer<'_>, entry: &EntryPoint, id: Id, name: &str) -> String {
    let Global { class, ty, ref io, .. } = *w.module.global(id);
    let location = io.location.unwrap_or(0);
    let definition = io.built_in.and_then(|built_in| built_ins::find(built_in, class, entry.stage, Target::Msl));
    definition.into_iter().for_each(|definition| w.require(definition.msl_version));
    let (attribute, limit) = match (definition, entry.stage, class) {
        _ if io.built_in == Some(BuiltIn::FragDepth) => (depth(w, entry), u32::MAX),
        (_, _, StorageClass::Input) if io.built_in == Some(BuiltIn::SampleMask) && entry.post_depth_coverage => {
            w.require((2, 3));
            ("sample_mask, post_depth_coverage".to_owned(), u32::MAX)
        }
        _ if io.invariant => {
            w.require((2, 1));
            ("position, invariant".to_owned(), u32::MAX)
        }
        (Some(definition), ..) => (definition.attribute(Target::Msl).to_owned(), u32::MAX),
        (None, Stage::Vertex, StorageClass::Input) => (format!("attribute({location})"), MAX_ATTRIBUTES),
        (None, Stage::Fragment, StorageClass::Output) => {
            let source = io.blend_source.map(|source| format!(", index({source})")).unwrap_or_default();
            (format!("color({location}){source}"), MAX_COLOR_ATTACHMENTS)
        }
        (None, Stage::Fragment, _) => (format!("user(locn{location}){}", interpolation(io.interpolation)), u32::MAX),
        (None, ..) => (format!("user(locn{location})"), u32::MAX),
    };
    if location >= limit {
        w.line = w.module.declaration_line(id);
        w.refuse(&format!("`{name}` at location {location}"), &format!("use a location below {limit}"));
    }
    match w.module.ty(ty) {
        Type::Array { element, .. } => {
            format!("{} {name} [[{attribute}]] [{}]", w.type_name(element), w.module.part_count(ty).unwrap_or(1))
        }
        _ => format!("{} {name} [[{attribute}]]", w.type_name(ty)),
    }
}

fn depth(w: &mut Writer<'_>, entry: &EntryPoint) -> String {
    if entry.early_fragment_tests {
        w.refuse("writing depth with early fragment tests", "remove the write, which has no effect");
    }
    let promise = match entry.depth {
        DepthPromise::Any => "any",
        DepthPromise::Greater => "greater",
        DepthPromise::Less => "less",
    };
    format!("depth({promise})")
}

fn interpolation(Interpolation { flat, linear, centroid, sample }: Interpolation) -> String {
    let sampling = if sample {
        "sample"
    } else if centroid {
        "centroid"
    } else {
        "center"
    };
    match (flat, linear) {
        (true, _) => ", flat".to_owned(),
        (_, true) => format!(", {sampling}_no_perspective"),
        _ if sampling == "center" => String::new(),
        _ => format!(", {sampling}_perspective"),
    }
}
