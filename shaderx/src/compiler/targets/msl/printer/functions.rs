//! Functions and entry points.

use super::resources;
use super::{Msl, Printer};
use crate::compiler::ir::{
    BuiltIn, DepthPromise, EntryPoint, Function, Global, Interpolation, Length, StorageClass, Type, ValueId,
};
use crate::compiler::model::Stage;
use crate::compiler::passes::capabilities::BuiltInUse;
use crate::compiler::targets::msl::capabilities;
use crate::compiler::text::Dialect;
use crate::compiler::text::signature;

const MAX_ATTRIBUTES: u32 = 31;
const MAX_COLOR_ATTACHMENTS: u32 = 8;

pub(super) fn function(p: &mut Printer<'_>, function: &Function) {
    let module = p.module;
    let passed_globals = p.begin_function(function);
    if let Some(entry) = module.entry_point_of(function.id) {
        return entry_point(p, entry, function, &passed_globals);
    }
    let mut params: Vec<String> =
        function.params.iter().map(|&id| format!("{} {}", p.type_name(module.type_of(id)), p.name_of(id))).collect();
    for &id in &passed_globals {
        let Global { class, ty, .. } = *module.global(id);
        params.push(match (p.context.resource(module, id), class) {
            (Some(resource), _) => resources::parameter(p, id, resource).0,
            (None, StorageClass::Input) => format!("{} {}", p.type_name(ty), p.name_of(id)),
            (None, StorageClass::Workgroup) => format!("threadgroup {}& {}", p.type_name(ty), p.name_of(id)),
            (None, StorageClass::Private) => format!("thread {}& {}", p.type_name(ty), p.name_of(id)),
            (None, other) => p.unsupported(other).to_owned(),
        });
    }
    let start = format!("static inline {} {}", p.type_name(function.result), p.name_of(function.id));
    p.braces(&signature(&start, &params, ""), |p| p.body(function));
}

fn entry_point(p: &mut Printer<'_>, entry: &EntryPoint, function: &Function, passed_globals: &[ValueId]) {
    let module = p.module;
    let own = entry.interface.iter().copied().filter(|&id| module.global(id).resource.is_none());
    let (inputs, outputs): (Vec<ValueId>, Vec<ValueId>) =
        own.partition(|&id| module.global(id).class == StorageClass::Input);
    let (varyings, built_ins): (Vec<ValueId>, Vec<ValueId>) =
        inputs.iter().partition(|&&id| module.global(id).io.location.is_some());
    let names: Vec<String> = varyings.iter().map(|&id| p.name_of(id)).collect();
    let mut params = Vec::new();
    if let Some(ty) = io_struct(p, entry, "Input", &varyings, &names) {
        let input = p.names.local(Some("in"));
        for (&id, name) in varyings.iter().zip(&names) {
            p.bind(id, format!("{input}.{name}"));
        }
        params.push(format!("{ty} {input} [[stage_in]]"));
    }
    for &id in passed_globals {
        let Some(resource) = p.context.resource(module, id) else { continue };
        let (declaration, attribute) = resources::parameter(p, id, resource);
        let is_own_slot = resources::argument_buffer_of(p, id).is_none();
        let order = resources::raster_order(resource, entry.interlock.is_some() && is_own_slot);
        params.push(format!("{declaration} [[{attribute}{order}]]"));
    }
    params.extend(built_ins.iter().map(|&id| io(p, entry, id, &p.name_of(id))));
    let members = p.bind_outputs(&outputs);
    let result = io_struct(p, entry, "Output", &outputs, &members);
    let stage = match entry.stage {
        Stage::Vertex => "vertex",
        Stage::Fragment if entry.early_fragment_tests => "[[early_fragment_tests]] fragment",
        Stage::Fragment => "fragment",
        Stage::Compute => "kernel",
    };
    let start = format!("{stage} {} {}", result.as_deref().unwrap_or("void"), p.name_of(function.id));
    p.braces(&signature(&start, &params, ""), |p| {
        for &id in passed_globals {
            declare_global(p, id);
        }
        if let (Some(name), Some(ty)) = (p.result.clone(), result) {
            p.put(&format!("{ty} {name} = {{}};"));
        }
        p.body(function);
    });
    // Other entry points may share them.
    for (id, name) in varyings.into_iter().zip(names) {
        p.bind(id, name);
    }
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

fn io_struct(
    p: &mut Printer<'_>,
    entry: &EntryPoint,
    direction: &str,
    variables: &[ValueId],
    names: &[String],
) -> Option<String> {
    if variables.is_empty() {
        return None;
    }
    let members: Vec<String> = variables.iter().zip(names).map(|(&id, name)| io(p, entry, id, name)).collect();
    let name = p.names.global(&format!("{:?}{direction}", entry.stage));
    p.structs += &format!("\nstruct {name} {{\n    {};\n}};\n", members.join(";\n    "));
    Some(name)
}

/// A parameter or a member, with its attributes.
fn io(p: &mut Printer<'_>, entry: &EntryPoint, id: ValueId, name: &str) -> String {
    let Global { class, ty, ref io, .. } = *p.module.global(id);
    let attribute = match io.built_in {
        Some(built_in) => {
            built_in_attribute(p, entry, BuiltInUse { stage: entry.stage, class, built_in }, io.invariant)
        }
        None => location_attribute(p, entry.stage, id, name),
    };
    if let Type::Array { element, .. } = p.module.ty(ty) {
        return format!("{} {name} [[{attribute}]] [{}]", p.type_name(element), p.module.part_count(ty).unwrap_or(1));
    }
    format!("{} {name} [[{attribute}]]", p.type_name(ty))
}

fn built_in_attribute(p: &mut Printer<'_>, entry: &EntryPoint, used: BuiltInUse, is_invariant: bool) -> String {
    let Some((name, version)) = capabilities::built_in(used) else { return p.unsupported(used.built_in).to_owned() };
    let (qualifier, version) = match used.built_in {
        BuiltIn::FragDepth => (depth_qualifier(p, entry), version),
        BuiltIn::SampleMask if used.class == StorageClass::Input && entry.post_depth_coverage => {
            (", post_depth_coverage", (2, 3))
        }
        BuiltIn::Position if is_invariant => (", invariant", (2, 1)),
        BuiltIn::BaryCoordKHR => (", center_perspective", version),
        BuiltIn::BaryCoordNoPerspKHR => (", center_no_perspective", version),
        _ => ("", version),
    };
    p.require(version);
    format!("{name}{qualifier}")
}

fn location_attribute(p: &mut Printer<'_>, stage: Stage, id: ValueId, name: &str) -> String {
    let Global { class, ref io, .. } = *p.module.global(id);
    let location = io.location.unwrap_or(0);
    let (attribute, limit) = match (stage, class == StorageClass::Input) {
        (Stage::Vertex, true) => (format!("attribute({location})"), Some(MAX_ATTRIBUTES)),
        (Stage::Vertex, false) => (format!("user(locn{location})"), None),
        (Stage::Fragment, true) => (format!("user(locn{location}){}", interpolation(io.interpolation)), None),
        (Stage::Fragment, false) => {
            let source = io.blend_source.map(|source| format!(", index({source})")).unwrap_or_default();
            (format!("color({location}){source}"), Some(MAX_COLOR_ATTACHMENTS))
        }
        (Stage::Compute, _) => unreachable!("the interface pass refuses a kernel's varyings"),
    };
    if let Some(limit) = limit.filter(|&limit| location >= limit) {
        p.line = p.module.declaration_line(id);
        p.refuse(&format!("`{name}` at location {location}"), &format!("use a location below {limit}"));
    }
    attribute
}

fn depth_qualifier(p: &mut Printer<'_>, entry: &EntryPoint) -> &'static str {
    if entry.early_fragment_tests {
        p.refuse("writing depth with early fragment tests", "remove the write, which has no effect");
    }
    match entry.depth {
        DepthPromise::Any => "(any)",
        DepthPromise::Greater => "(greater)",
        DepthPromise::Less => "(less)",
    }
}

fn interpolation(Interpolation { flat, linear, centroid, sample, either: _ }: Interpolation) -> String {
    let sampling = match (sample, centroid) {
        (true, _) => "sample",
        (false, true) => "centroid",
        (false, false) => "center",
    };
    match (flat, linear) {
        (true, _) => ", flat".to_owned(),
        (false, true) => format!(", {sampling}_no_perspective"),
        (false, false) if sampling == "center" => String::new(),
        (false, false) => format!(", {sampling}_perspective"),
    }
}
