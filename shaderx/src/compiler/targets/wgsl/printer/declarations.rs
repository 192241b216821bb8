//! Overrides, globals, functions and entry points.

use super::textures;
use crate::compiler::Target;
use crate::compiler::ir::{EntryPoint, Function, Global, Id, Interpolation, Length, StorageClass, Type};
use crate::compiler::model::{Access, Override, ResourceKind, Role, Stage, WgslFeature};
use crate::compiler::passes::built_ins;
use crate::compiler::text::Writer;
use crate::compiler::text::constants::Setting;
use crate::compiler::text::names::stage_name;
use crate::layout::Scalar;

pub(super) fn globals(w: &mut Writer<'_>) {
    w.out.push('\n');
    w.settings().iter().for_each(|setting| overrides(w, setting));
    let module = w.module;
    for &id in module.globals.iter().filter(|&&id| !module.global(id).is_io()) {
        let declaration = global(w, id, module.global(id));
        w.put(&declaration);
    }
    if w.out.len() == 1 {
        w.out.clear();
    }
}

fn overrides(w: &mut Writer<'_>, setting: &Setting<'_>) {
    let (&Override { id, scalar, .. }, (first, default)) = (setting.reflected, setting.constants[0]);
    // One that is used was refused already.
    if !matches!(scalar, Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F16) {
        return;
    }
    let has_one_default = setting.constants.iter().all(|&(_, own)| own == default);
    let mut sizes = w.module.entry_points.iter().flat_map(|entry| entry.workgroup_size).flatten();
    let is_size = sizes.any(|len| setting.constants.iter().any(|&(constant, _)| constant == len));
    if id > u16::MAX.into() {
        w.line = w.module.declaration_line(first);
        w.refuse("a constant id above 65535", "give it a lower id");
    } else if !has_one_default && !is_size {
        w.line = w.module.declaration_line(first);
        w.refuse("one constant id with two defaults", "give each constant an id of its own");
    }
    let is_direct = has_one_default && w.module.shape(first).0 == scalar;
    let given = if is_direct { w.name_of(first) } else { w.names.global(&format!("{}_value", w.name_of(first))) };
    // No workgroup has a size of zero, so that can stand for a value which is not set.
    let unset = w.dialect.scalar_literal(w, scalar, if has_one_default { default } else { 0 });
    w.put(&format!("@id({id}) override {given}: {} = {unset};", scalar.name()));
    for &(constant, default) in &setting.constants[usize::from(is_direct)..] {
        let (own, mut value) = (w.module.shape(constant).0, w.as_type_of(constant, setting, &given));
        if !has_one_default {
            value = format!("select({value}, {}, {given} == {unset})", w.dialect.scalar_literal(w, own, default));
        }
        w.put(&format!("override {}: {} = {value};", w.name_of(constant), own.name()));
    }
}

fn global(w: &mut Writer<'_>, id: Id, global: &Global) -> String {
    let name = w.name_of(id);
    let Some(resource) = w.context.resource(w.module, id) else {
        let space = if global.class == StorageClass::Workgroup { "workgroup" } else { "private" };
        let value = global.initializer.map(|value| format!(" = {}", w.value(value))).unwrap_or_default();
        return format!("var<{space}> {name}: {}{value};", w.qualified_name(global.ty, global.qualifier));
    };
    let (space, ty) = match resource.kind {
        ResourceKind::Buffer { .. } if resource.role == Role::PushConstants && w.context.options.immediates => {
            w.enable(WgslFeature::Immediates);
            return format!("var<immediate> {name}: {};", w.type_name(global.ty));
        }
        ResourceKind::Buffer { storage: None, .. } => ("<uniform>", w.type_name(global.ty).to_string()),
        ResourceKind::Buffer { storage: Some(Access::Read), .. } => {
            ("<storage, read>", w.type_name(global.ty).to_string())
        }
        ResourceKind::Buffer { .. } => ("<storage, read_write>", w.type_name(global.ty).to_string()),
        ref handle => ("", textures::handle_type(w, handle)),
    };
    let binding = resource.wgsl_bindings.get(global.element.unwrap_or(0) as usize).unwrap_or(&resource.binding);
    format!("@group({}) @binding({binding}) var{space} {name}: {ty};", resource.set)
}

pub(super) fn function(w: &mut Writer<'_>, function: &Function) {
    let module = w.module;
    let inputs = w.begin_function(function);
    if let Some(entry) = module.entry_points.iter().find(|entry| entry.function == function.id) {
        return entry_point(w, entry, function);
    }
    let mut params = Vec::new();
    for &param in &function.params {
        params.push(format!("{}: {}", w.name_of(param), w.type_name(module.type_of(param))));
        if matches!(module.kind(param), Type::Pointer(..)) {
            w.bind(param, format!("(*{})", w.name_of(param)));
        }
    }
    params.extend(inputs.iter().map(|&input| format!("{}: {}", w.name_of(input), w.type_name(module.pointee(input)))));
    let result = if module.ty(function.result) == Type::Void {
        String::new()
    } else {
        format!(" -> {}", w.type_name(function.result))
    };
    w.braces(&Writer::signature(&format!("fn {}", w.name_of(function.id)), &params, &result), |w| w.body(function));
}

fn entry_point(w: &mut Writer<'_>, entry: &EntryPoint, function: &Function) {
    let module = w.module;
    let (inputs, outputs): (Vec<Id>, Vec<Id>) =
        entry.interface.iter().partition(|&&id| module.global(id).class == StorageClass::Input);
    let params: Vec<String> = inputs.iter().map(|&id| io(w, entry.stage, id, &w.name_of(id))).collect();
    let members = w.bind_outputs(&outputs);
    let result_type = w.result.is_some().then(|| w.names.global(&format!("{:?}Output", entry.stage)));
    if let Some(name) = &result_type {
        let members: Vec<String> =
            outputs.iter().zip(&members).map(|(&id, name)| io(w, entry.stage, id, name)).collect();
        w.structs += &format!("\nstruct {name} {{\n    {},\n}}\n", members.join(",\n    "));
    }
    let size = entry.workgroup_size.map(|size| {
        let spell = |len: Id| w.length(Length::Constant(len), &|id| format!("u32({})", w.name_of(id)));
        let lens = size.map(|len| module.index(len).map_or_else(|| spell(len), |len| len.to_string()));
        format!(" @workgroup_size({})", lens.join(", "))
    });
    w.put(&format!("@{}{}", stage_name(entry.stage), size.unwrap_or_default()));
    let result = result_type.as_ref().map(|name| format!(" -> {name}")).unwrap_or_default();
    w.braces(&Writer::signature(&format!("fn {}", w.name_of(function.id)), &params, &result), |w| {
        w.result.clone().zip(result_type).into_iter().for_each(|(name, ty)| w.put(&format!("var {name}: {ty};")));
        w.body(function);
    });
}

/// A parameter or a member of the result, with its attributes.
fn io(w: &mut Writer<'_>, stage: Stage, id: Id, name: &str) -> String {
    let Global { class, ty, ref io, .. } = *w.module.global(id);
    let mut attributes = match io.built_in.and_then(|built_in| built_ins::find(built_in, class, stage, Target::Wgsl)) {
        Some(definition) => {
            definition.wgsl_feature.into_iter().for_each(|feature| w.enable(feature));
            format!("@builtin({}){}", definition.attribute(Target::Wgsl), if io.invariant { " @invariant" } else { "" })
        }
        None => format!("@location({}){}", io.location.unwrap_or(0), interpolation(io.interpolation)),
    };
    if let Some(source) = io.blend_source {
        w.enable(WgslFeature::DualSourceBlending);
        attributes += &format!(" @blend_src({source})");
    }
    format!("{attributes} {name}: {}", w.type_name(ty))
}

fn interpolation(Interpolation { flat, linear, centroid, sample }: Interpolation) -> String {
    let sampling = if sample {
        ", sample"
    } else if centroid {
        ", centroid"
    } else {
        ""
    };
    match (flat, linear) {
        (true, _) => " @interpolate(flat)".to_owned(),
        (_, true) => format!(" @interpolate(linear{sampling})"),
        _ if sampling.is_empty() => String::new(),
        _ => format!(" @interpolate(perspective{sampling})"),
    }
}
