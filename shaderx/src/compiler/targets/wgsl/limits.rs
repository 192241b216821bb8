//! Refuses the resources and the outputs that a WebGPU pipeline cannot have.

use super::capabilities;
use crate::compiler::ir::{EntryPoint, Line, Module, Type, ValueId};
use crate::compiler::model::{Access, Count, Resource, ResourceKind, Role, StorageFormat, WgslFeature};
use crate::compiler::passes::{Context, Result};
use crate::compiler::reflect::{self, Port};
use crate::layout::Scalar;

/// The most that any device takes.
const MAX_IMMEDIATE_BYTES: u32 = 4096;

pub(super) fn check(module: &Module, context: &Context<'_>) -> Result {
    for usage in context.linked_usages {
        for (&variable, used) in &usage.0 {
            if let Some(resource) = context.resource(module, variable) {
                check_resource(module, context, resource, used.line)?;
            }
        }
    }
    for (entry, ports) in module.entry_points.iter().zip(context.ports) {
        check_dual_source(module, context, entry, &ports.outputs)?;
    }
    for &variable in &module.globals {
        let is_push_constant = context.resource(module, variable).is_some_and(|it| it.role == Role::PushConstants);
        if is_push_constant && context.options.immediates {
            check_immediates(module, context, variable)?;
        }
    }
    Ok(())
}

/// WebGPU blends two sources of one type into one attachment, and has no other outputs then.
fn check_dual_source(module: &Module, context: &Context<'_>, entry: &EntryPoint, outputs: &[Port]) -> Result {
    let is_second = |&&id: &&ValueId| module.global(id).io.blend_source == Some(1);
    if outputs.iter().all(|port| port.blend_source.is_none()) {
        return Ok(());
    }
    let line = entry.interface.iter().find(is_second).map(|&id| module.declaration_line(id)).unwrap_or_default();
    let (feature, help) = match outputs {
        _ if outputs.iter().any(|port| port.location != 0) => (
            "dual-source blending with an output at another location than 0",
            "draw to the other attachment in a pass of its own",
        ),
        [first, second] if (first.scalar, first.len) == (second.scalar, second.len) => return Ok(()),
        [_, _] => ("dual-source blending with outputs of two types", "give both the same type"),
        _ => (
            "dual-source blending with only one of its two outputs",
            "declare outputs with `index = 0` and `index = 1`",
        ),
    };
    context.refuse(module, line, feature, help)
}

fn check_resource(module: &Module, context: &Context<'_>, resource: &Resource, line: Line) -> Result {
    if matches!(resource.count, Count::Array(_)) && resource.wgsl_bindings.is_empty() {
        return context.refuse(
            module,
            line,
            "an array of more resources than a bind group holds",
            "use an array texture",
        );
    }
    let Resource { ref name, kind: ResourceKind::StorageTexture { format, access, scalar, .. }, .. } = *resource else {
        return Ok(());
    };
    let Some(format) = format else {
        let help = format!("declare its format, or give it with the setting `resources.{name}.format`");
        return context.refuse(module, line, "a storage texture without a format", &help);
    };
    if format.scalar() != scalar {
        let message = format!("`{name}` holds {}, which the format {} does not", scalar.name(), format.name());
        return Err(module.error(line, message));
    }
    storage_texture_features(module, context, line, format, access).map(drop)
}

/// The optional features that a storage texture needs, or its refusal.
pub(super) fn storage_texture_features(
    module: &Module,
    context: &Context<'_>,
    line: Line,
    format: StorageFormat,
    access: Access,
) -> Result<&'static [WgslFeature]> {
    if let Some(features) = capabilities::storage_texture(format, access) {
        return Ok(features);
    }
    let feature = format!("reading and writing one {} storage texture", format.name());
    context.refuse(module, line, &feature, "read from one texture and write to another")
}

fn check_immediates(module: &Module, context: &Context<'_>, variable: ValueId) -> Result {
    let refuse = |feature: &str, help| context.refuse(module, module.declaration_line(variable), feature, help);
    let (_, size) = reflect::block_type(module, context.facts, variable)?;
    if size > MAX_IMMEDIATE_BYTES {
        return refuse(
            &format!("a block of immediates larger than {MAX_IMMEDIATE_BYTES} bytes"),
            "use a uniform buffer",
        );
    }
    let is_half = |ty| matches!(ty, Type::Numeric(Scalar::F16, _) | Type::Matrix { scalar: Scalar::F16, .. });
    if module.contains_type(module.pointee(variable), is_half) {
        return refuse("a 16-bit float among immediates", "use `float`, or leave the setting `immediates` off");
    }
    Ok(())
}
