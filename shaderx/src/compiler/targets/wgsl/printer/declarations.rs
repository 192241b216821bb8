//! Overrides, globals, functions and entry points.

use super::{Printer, Wgsl, binding_arrays, sizes, textures};
use crate::compiler::ir::{EntryPoint, Function, Global, Interpolation, Length, StorageClass, Type, ValueId};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Access, Override, ResourceKind, Role, Stage, WgpuFeature, WgslFeature};
use crate::compiler::passes::capabilities::BuiltInUse;
use crate::compiler::targets::wgsl::capabilities;
use crate::compiler::text::Dialect;
use crate::compiler::text::constants::OverrideGroup;
use crate::compiler::text::{join, signature};
use crate::layout::Scalar;

pub(super) fn globals(p: &mut Printer<'_>) {
    p.out.push('\n');
    for group in p.override_groups() {
        overrides(p, &group);
    }
    let module = p.module;
    let constant_tables = sizes::constant_tables(p);
    for &id in module.globals.iter().filter(|&&id| !module.global(id).is_io()) {
        let own = module.global(id);
        // Finding a line takes a search, so that waits for a refusal.
        p.declared = Some(id);
        sizes::check_type(p, own.ty, own.class == StorageClass::StorageBuffer);
        let declaration = match own.initializer {
            Some(value) if constant_tables.contains(&id) => format!("const {} = {};", p.name_of(id), p.value(value)),
            _ => global(p, id, own),
        };
        p.declared = None;
        p.put(&declaration);
    }
    if p.out.len() == 1 {
        p.out.clear();
    }
}

fn overrides(p: &mut Printer<'_>, group: &OverrideGroup<'_>) {
    let (&Override { id, scalar, .. }, (first, default)) = (group.reflected, group.constants[0]);
    if !matches!(scalar, Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F16) {
        if let Some(used) = p
            .module
            .find(|inst| inst.args.iter().any(|&arg| p.module.is_specializable(arg) && p.module.shape(arg).0 == scalar))
        {
            p.line = used.line;
            p.refuse(&format!("a specialization constant of the type {}", scalar.name()), "use 32 bits");
        }
        return;
    }
    let has_one_default = group.constants.iter().all(|&(_, own)| own == default);
    let mut sizes = p.module.entry_points.iter().flat_map(|entry| entry.workgroup_size).flatten();
    let is_size = sizes.any(|len| group.constants.iter().any(|&(constant, _)| constant == len));
    if id > u16::MAX.into() {
        p.line = p.module.declaration_line(first);
        p.refuse("a constant id above 65535", "give it a lower id");
    } else if !has_one_default && !is_size {
        p.line = p.module.declaration_line(first);
        p.refuse("one constant id with two defaults", "give each constant an id of its own");
    }
    let is_direct = has_one_default && p.module.shape(first).0 == scalar;
    let given = if is_direct { p.name_of(first) } else { p.names.global(&format!("{}_value", p.name_of(first))) };
    // No workgroup has a size of zero, so that can stand for a value which is not set.
    let unset = Wgsl::scalar_literal(p, scalar, if has_one_default { default } else { 0 });
    p.put(&format!("@id({id}) override {given}: {} = {unset};", scalar.name()));
    for &(constant, default) in &group.constants[usize::from(is_direct)..] {
        let (own, mut value) = (p.module.shape(constant).0, p.as_type_of(constant, group, &given));
        if !has_one_default {
            value = format!("select({value}, {}, {given} == {unset})", Wgsl::scalar_literal(p, own, default));
        }
        p.put(&format!("override {}: {} = {value};", p.name_of(constant), own.name()));
    }
}

fn global(p: &mut Printer<'_>, id: ValueId, global: &Global) -> String {
    let name = p.name_of(id);
    let Some(resource) = p.context.resource(p.module, id) else {
        let space = if global.class == StorageClass::Workgroup { "workgroup" } else { "private" };
        let value = global.initializer.map(|value| format!(" = {}", p.value(value))).unwrap_or_default();
        return format!("var<{space}> {name}: {}{value};", p.qualified_name(global.ty, global.qualifier));
    };
    let element = if resource.is_binding_array { p.module.innermost(global.ty) } else { global.ty };
    let (space, mut ty) = match resource.kind {
        ResourceKind::Buffer { .. } if resource.role == Role::PushConstants && p.context.options.immediates => {
            p.enable(WgslFeature::Immediates);
            return format!("var<immediate> {name}: {};", p.type_name(global.ty));
        }
        ResourceKind::Buffer { storage: None, .. } => ("<uniform>", p.type_name(global.ty).to_string()),
        ResourceKind::Buffer { storage: Some(Access::Read), .. } => {
            ("<storage, read>", p.type_name(element).to_string())
        }
        ResourceKind::Buffer { .. } => ("<storage, read_write>", p.type_name(element).to_string()),
        ResourceKind::Texture { .. }
        | ResourceKind::StorageTexture { .. }
        | ResourceKind::Sampler(_)
        | ResourceKind::AccelerationStructure => ("", textures::handle_type(p, resource)),
    };
    let is_vertex_stage = |&entry: &usize| p.context.interface.entry_points[entry].stage == Stage::Vertex;
    if resource.kind.is_writable() && resource.active_in.iter().any(is_vertex_stage) {
        p.enable_native(WgpuFeature::VertexWritableStorage);
    }
    if resource.is_binding_array {
        ty = binding_arrays::type_name(p, id, resource, &ty);
    }
    let binding = resource.wgsl_bindings.get(global.element.unwrap_or(0) as usize).unwrap_or(&resource.binding);
    format!("@group({}) @binding({binding}) var{space} {name}: {ty};", resource.set)
}

pub(super) fn function(p: &mut Printer<'_>, function: &Function) {
    let module = p.module;
    let inputs = p.begin_function(function);
    p.dialect.local_bytes = 0;
    if let Some(entry) = module.entry_point_of(function.id) {
        return entry_point(p, entry, function);
    }
    let mut params = Vec::new();
    for &param in &function.params {
        params.push(format!("{}: {}", p.name_of(param), p.type_name(module.type_of(param))));
        if matches!(module.kind(param), Type::Pointer(..)) {
            p.bind(param, format!("(*{})", p.name_of(param)));
        }
    }
    params.extend(inputs.iter().map(|&input| format!("{}: {}", p.name_of(input), p.type_name(module.pointee(input)))));
    p.line = function.line();
    sizes::check_parameters(p, params.len());
    let result = if module.ty(function.result) == Type::Void {
        String::new()
    } else {
        format!(" -> {}", p.type_name(function.result))
    };
    p.braces(&signature(&format!("fn {}", p.name_of(function.id)), &params, &result), |p| p.body(function));
}

fn entry_point(p: &mut Printer<'_>, entry: &EntryPoint, function: &Function) {
    let module = p.module;
    let (inputs, outputs): (Vec<ValueId>, Vec<ValueId>) =
        entry.interface.iter().partition(|&&id| module.global(id).class == StorageClass::Input);
    let params = inputs.iter().map(|&id| io(p, entry.stage, id, &p.name_of(id))).collect_vec();
    let members = p.bind_outputs(&outputs);
    let result_type = p.result.is_some().then(|| p.names.global(&format!("{:?}Output", entry.stage)));
    if let Some(name) = &result_type {
        let members = outputs.iter().zip(&members).map(|(&id, name)| io(p, entry.stage, id, name)).collect_vec();
        p.structs += &format!("\nstruct {name} {{\n    {},\n}}\n", members.join(",\n    "));
    }
    let size = entry.workgroup_size.map(|size| {
        let spell = |len: ValueId| p.length(Length::Constant(len), &|id| format!("u32({})", p.name_of(id)));
        let lens = size.map(|len| module.index(len).map_or_else(|| spell(len), |len| len.to_string()));
        format!(" @workgroup_size({})", lens.join(", "))
    });
    p.put(&format!("@{}{}", entry.stage.name(), size.unwrap_or_default()));
    let result = result_type.as_ref().map(|name| format!(" -> {name}")).unwrap_or_default();
    p.braces(&signature(&format!("fn {}", p.name_of(function.id)), &params, &result), |p| {
        if let (Some(name), Some(ty)) = (p.result.clone(), result_type) {
            p.put(&format!("var {name}: {ty};"));
        }
        p.body(function);
    });
}

/// A parameter or a member of the result, with its attributes.
fn io(p: &mut Printer<'_>, stage: Stage, id: ValueId, name: &str) -> String {
    let Global { class, ty, ref io, .. } = *p.module.global(id);
    let built_in = io.built_in.and_then(|built_in| capabilities::built_in(BuiltInUse { stage, class, built_in }));
    let mut attributes = match built_in {
        Some((built_in, feature)) => {
            p.dialect.features.extend(feature);
            format!("@builtin({built_in}){}", if io.invariant { " @invariant" } else { "" })
        }
        None => format!("@location({}){}", io.location.unwrap_or(0), interpolation(io.interpolation)),
    };
    if p.module.contains_type(ty, |ty| matches!(ty, Type::Numeric(Scalar::I64 | Scalar::U64, _))) {
        p.line = p.module.declaration_line(id);
        p.refuse("a 64-bit input or output", "pass it as two 32-bit halves");
    }
    if let Some(source) = io.blend_source {
        p.enable(WgslFeature::DualSourceBlending);
        attributes += &format!(" @blend_src({source})");
    }
    join(&[&attributes, " ", name, ": ", &p.type_name(ty)])
}

fn interpolation(Interpolation { flat, linear, centroid, sample, either }: Interpolation) -> String {
    if either {
        return " @interpolate(flat, either)".to_owned();
    }
    let sampling = match (sample, centroid) {
        (true, _) => ", sample",
        (false, true) => ", centroid",
        (false, false) => "",
    };
    match (flat, linear) {
        (true, _) => " @interpolate(flat)".to_owned(),
        (false, true) => format!(" @interpolate(linear{sampling})"),
        (false, false) if sampling.is_empty() => String::new(),
        (false, false) => format!(" @interpolate(perspective{sampling})"),
    }
}
