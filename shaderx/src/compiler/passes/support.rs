//! Refuses the types, resources and instructions that a target lacks.

use super::{Context, Result};
use crate::compiler::ir::{BuiltIn, EntryPoint, Global, Id, Inst, Interlock, Line, Module, Op, StorageClass, Type};
use crate::compiler::model::{Access, Count, Dimension, MslSlot, Resource, ResourceKind, Role, SamplerKind, Stage};
use crate::compiler::reflect::{Usage, Use};
use crate::layout::Scalar;

/// What Metal binds to one function.
const METAL_BUFFERS: u32 = 31;
const METAL_TEXTURES: u32 = 128;
const METAL_SAMPLERS: u32 = 16;

const ONLY_METAL: &str = "do without it, or build only for Metal with the setting `targets`";

/// A feature and the way out.
type Lack = (&'static str, &'static str);

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let module = &*module;
    if context.is_wgsl()
        && let Some(inst) = module.find(|inst| matches!(inst.op, Op::ConvertUToPtr))
    {
        let help = "bind a buffer, or build only for Metal with the setting `targets`";
        return context.refuse(module, inst.line, "a buffer device address", help);
    }
    check_types(module, context)?;
    let producers = module.producers();
    for entry in &module.entry_points {
        let usage = Usage::of(module, &producers, entry);
        let mut first_lack = None;
        for function in module.reachable(entry.function) {
            function.visit(|inst| {
                first_lack = first_lack.or_else(|| Some((inst.line, lack_in(module, context, entry, inst)?)))
            });
        }
        let in_resource = usage
            .0
            .iter()
            .find_map(|(&variable, used)| Some((used.line, lack_of(module, context, entry, variable, used)?)));
        if let Some((line, (feature, help))) = first_lack.or(in_resource) {
            return context.refuse(module, line, feature, help);
        }
        if context.is_wgsl() {
            check_storage_formats(module, context, &usage)?;
            check_early_tests(module, context, entry, &usage)?;
        }
    }
    if context.is_wgsl() { Ok(()) } else { check_slots(module, context) }
}

fn check_types(module: &Module, context: &Context<'_>) -> Result {
    let mut lack = |ty: Type| match ty {
        Type::Numeric(Scalar::F64, _) | Type::Matrix { scalar: Scalar::F64, .. } => {
            Some(("a 64-bit float", "use `float`"))
        }
        Type::Numeric(scalar, _) if context.is_wgsl() && scalar.is_integer() && scalar.size() != 4 => Some((
            "an integer of 8, 16 or 64 bits",
            "use 32-bit integers, or build only for Metal with the setting `targets`",
        )),
        Type::RayQuery | Type::AccelerationStructure if context.is_wgsl() => Some(("a ray query", ONLY_METAL)),
        Type::Unsupported(feature) => Some((feature, "use buffers and textures bound by set and binding")),
        _ => None,
    };
    if !module.type_ids().into_iter().any(|ty| lack(module.ty(ty)).is_some()) {
        return Ok(());
    }
    let mut found = None;
    module.find(|inst| {
        let mut types = inst.args.iter().map(|&arg| module.type_of(arg)).chain([inst.ty]);
        found = types.find_map(|ty| module.find_in_type(ty, &mut lack)).map(|lack| (inst.line, lack));
        found.is_some()
    });
    found.map_or(Ok(()), |(line, (feature, help))| context.refuse(module, line, feature, help))
}

fn lack_in(module: &Module, context: &Context<'_>, entry: &EntryPoint, inst: &Inst) -> Option<Lack> {
    let wgsl = context.is_wgsl();
    match inst.op {
        Op::Kill | Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT if entry.stage != Stage::Fragment => {
            Some(("discarding outside the fragment stage", "return instead"))
        }
        Op::IsHelperInvocationEXT if wgsl => Some(("asking for helper invocations", "track `discard` in a variable")),
        Op::ControlBarrier if entry.stage != Stage::Compute => {
            Some(("a barrier outside the compute stage", "remove it"))
        }
        Op::BeginInvocationInterlockEXT if wgsl => Some(("fragment shader interlock", ONLY_METAL)),
        Op::BeginInvocationInterlockEXT if entry.interlock.is_none() || entry.stage != Stage::Fragment => {
            Some(("a critical section without an interlock mode", "declare `layout(pixel_interlock_ordered) in;`"))
        }
        Op::ConvertUToPtr if entry.interlock.is_some() => {
            Some(("a buffer device address under fragment shader interlock", "bind the buffer"))
        }
        Op::ImageSparseTexelsResident => Some(("sparse texture residency", "sample the texture in the ordinary way")),
        Op::ImageTexelPointer if wgsl => {
            Some(("an atomic operation on a texture", "keep the values in a storage buffer"))
        }
        Op::ImageQueryLod if wgsl => {
            Some(("querying a texture's level of detail", "compute it from `dFdx` and `dFdy`"))
        }
        _ if entry.stage != Stage::Fragment && inst.takes_derivatives() => {
            Some(("a derivative or an implicit level of detail outside the fragment stage", "use `textureLod`"))
        }
        _ if entry.stage == Stage::Vertex && inst.is_subgroup() => {
            Some(("a subgroup operation in the vertex stage", "do it in a compute shader"))
        }
        _ if inst.is_atomic() => {
            match (module.numeric(module.pointee(inst.args[0])).0, module.class_of(inst.args[0])) {
                (Scalar::I32 | Scalar::U32, _) => None,
                (Scalar::F32, Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)) if !wgsl => None,
                _ => Some((
                    "an atomic operation on anything but a 32-bit integer",
                    "use `int` or `uint`, with `atomicCompSwap` if need be",
                )),
            }
        }
        _ => None,
    }
}

fn lack_of(module: &Module, context: &Context<'_>, entry: &EntryPoint, variable: Id, used: &Use) -> Option<Lack> {
    let Global { class, ref io, .. } = *module.global(variable);
    if class == StorageClass::Workgroup && entry.stage != Stage::Compute {
        return Some(("workgroup memory outside the compute stage", "use a storage buffer"));
    }
    if entry.post_depth_coverage && context.is_wgsl() && io.built_in == Some(BuiltIn::SampleMask) {
        return Some(("post-depth coverage", ONLY_METAL));
    }
    // Once Metal shades each sample, it orders only the fragments of one sample.
    if entry.interlock == Some(Interlock::Pixel) && (io.interpolation.sample || io.built_in == Some(BuiltIn::SampleId))
    {
        return Some(("pixel interlock in a shader that runs for each sample", "use sample interlock"));
    }
    let resource = context.resource(module, variable)?;
    if module.image(module.type_of(variable)).is_some_and(|image| image.storage && image.multisampled) {
        return Some(("a multisampled storage texture", "bind it as a sampled texture and fetch from it"));
    }
    if !context.is_wgsl() {
        let is_unsized_buffer = resource.count == Count::Unsized && used.measured;
        return is_unsized_buffer
            .then_some(("the length of a buffer in an unsized array", "pass the length in a uniform"));
    }
    Some(match resource.kind {
        _ if resource.count == Count::Unsized => {
            ("an unsized array of resources", "give it a length, or use an array texture")
        }
        _ if resource.wgsl_bindings.is_empty() && resource.role != Role::PushConstants => {
            ("an array of more resources than a bind group holds", "use an array texture")
        }
        ResourceKind::Texture { dimension: Dimension::Buffer, .. }
        | ResourceKind::StorageTexture { dimension: Dimension::Buffer, .. } => {
            ("a texel buffer", "use a storage buffer")
        }
        ResourceKind::Texture { dimension: Dimension::D2Array, multisampled: true, .. } => {
            ("a multisampled array texture", "bind each layer as a texture of its own")
        }
        _ if resource.kind.is_writable() && entry.stage == Stage::Vertex => (
            "writable storage in the vertex stage",
            "write it from a compute or fragment shader, through a binding of its own",
        ),
        ResourceKind::Sampler(SamplerKind::Comparison) if !used.samples.is_empty() => {
            ("one sampler both with and without comparison", "declare a sampler for each")
        }
        _ => return None,
    })
}

fn check_storage_formats(module: &Module, context: &Context<'_>, usage: &Usage) -> Result {
    for (&variable, used) in &usage.0 {
        let Some(Resource { name, kind: ResourceKind::StorageTexture { format, access, scalar, .. }, .. }) =
            context.resource(module, variable)
        else {
            continue;
        };
        let Some(format) = format else {
            let help = format!("declare its format, or give it with the setting `resources.{name}.format`");
            return context.refuse(module, used.line, "a storage texture without a format", &help);
        };
        if format.scalar() != *scalar {
            return Err(module.error(
                used.line,
                format!("`{name}` holds {}, which the format {} does not", scalar.name(), format.name()),
            ));
        }
        if *access == Access::ReadWrite && format.read_write_tier().is_none() {
            let feature = format!("reading and writing one {} storage texture", format.name());
            return context.refuse(module, used.line, &feature, "read from one texture and write to another");
        }
    }
    Ok(())
}

/// WGSL cannot force early tests, which is harmless only if the shader cannot tell.
fn check_early_tests(module: &Module, context: &Context<'_>, entry: &EntryPoint, usage: &Usage) -> Result {
    if !entry.early_fragment_tests {
        return Ok(());
    }
    let is_telling = |(&variable, used): (&Id, &Use)| {
        let global = module.global(variable);
        let is_test_input = matches!(global.io.built_in, Some(BuiltIn::FragDepth | BuiltIn::SampleMask));
        (used.written && (global.is_resource() || is_test_input)).then_some(used.line)
    };
    let discard = module.find(|inst| matches!(inst.op, Op::Kill | Op::DemoteToHelperInvocation)).map(|inst| inst.line);
    let line: Option<Line> = usage.0.iter().find_map(is_telling).or(discard);
    line.map_or(Ok(()), |line| {
        let feature = "early fragment tests in a shader that stores, discards or writes depth";
        context.refuse(
            module,
            line,
            feature,
            "test against a depth texture in the shader, and remove `early_fragment_tests`",
        )
    })
}

fn check_slots(module: &Module, context: &Context<'_>) -> Result {
    let line_of = |index: usize| {
        let variable = module.globals.iter().find(|&&id| module.global(id).resource == Some(index));
        variable.map(|&id| module.declaration_line(id)).unwrap_or_default()
    };
    let refuse = |index: usize, limit: u32, what: &str| {
        let help = "put a descriptor set in an argument buffer, with the setting `argument-buffers`";
        context.refuse(module, line_of(index), &format!("a program with more than {limit} {what}"), help)
    };
    let interface = context.interface;
    for (index, resource) in interface.resources.iter().enumerate() {
        let count = if let Count::Array(len) = resource.count { len } else { 1 };
        match resource.msl {
            Some(MslSlot::Texture(first)) if first.saturating_add(count) > METAL_TEXTURES => {
                return refuse(index, METAL_TEXTURES, "textures");
            }
            Some(MslSlot::Sampler(first)) if first.saturating_add(count) > METAL_SAMPLERS => {
                return refuse(index, METAL_SAMPLERS, "samplers");
            }
            _ => {}
        }
    }
    let has_vertex_buffer =
        interface.entry_points.iter().any(|entry| entry.stage == Stage::Vertex && !entry.inputs.is_empty());
    if interface.first_vertex_buffer_slot.saturating_add(has_vertex_buffer.into()) > METAL_BUFFERS {
        let last = interface.resources.iter().rposition(|resource| matches!(resource.msl, Some(MslSlot::Buffer(_))));
        return refuse(last.unwrap_or(0), METAL_BUFFERS, "buffers, vertex buffers included,");
    }
    Ok(())
}
