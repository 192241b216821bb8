//! What native wgpu has beyond WebGPU, for shaders in other languages than WGSL.

use super::capabilities;
use crate::compiler::ir::{BuiltIn, Global, Inst, Module, Op, Rewrite, StorageClass, Type, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Count, Resource, ResourceKind, Role, WgslType};
use crate::compiler::passes::capabilities::{Capabilities, Feature, Support};
use crate::compiler::passes::{Context, Result};
use crate::compiler::{Options, WgslDialect};
use crate::layout::Scalar;

pub(super) const CAPABILITIES: Capabilities = Capabilities { support, ..capabilities::CAPABILITIES };

/// The printer refuses the forms of these that naga lacks.
fn support(feature: Feature) -> Support {
    use Feature::*;
    match feature {
        IntegerOfOtherWidth | RayQuery | FloatAtomicInBuffer | OtherAtomic | TextureAtomic | UnsizedResourceArray
        | VertexStageStores => Support::Yes,
        _ => (capabilities::CAPABILITIES.support)(feature),
    }
}

/// Says which of a module's resources are bound in wgpu's own ways.
pub(super) fn describe(resources: &mut [Resource], module: &Module, options: &Options) {
    let producers = module.producers();
    module.visit(|inst| {
        if let View::TexelPointer { image, .. } = inst.view()
            && let Some(index) = module.as_global(producers.root(image)).and_then(|global| global.resource)
        {
            resources[index].wgsl_type = Some(WgslType::AtomicTexture);
        }
    });
    for index in module.globals.iter().filter_map(|&variable| module.global(variable).resource) {
        let Resource { set, count, ref kind, .. } = resources[index];
        if *kind == ResourceKind::AccelerationStructure {
            resources[index].wgsl_type = Some(WgslType::AccelerationStructure);
            continue;
        }
        // Where wgpu takes no array, one with a length is split as it is for a browser.
        let is_free = !resources.iter().any(|other| other.set == set && excludes_arrays(other, options));
        resources[index].is_binding_array = count == Count::Unsized || count != Count::One && is_free;
    }
}

/// wgpu makes no layout of a group with an array and such a buffer.
fn excludes_arrays(resource: &Resource, options: &Options) -> bool {
    let ResourceKind::Buffer { storage, dynamic_offset, .. } = resource.kind else { return false };
    match resource.role {
        Role::PushConstants => !options.immediates,
        Role::BufferSizes { .. } => false,
        Role::Declared | Role::SplitSampler | Role::DrawParameters => storage.is_none() || dynamic_offset,
    }
}

/// Refuses the arrays of resources for which wgpu would make no layout.
pub(super) fn check_binding_arrays(module: &Module, context: &Context<'_>) -> Result {
    for &variable in &module.globals {
        let Some(array) = context.resource(module, variable).filter(|it| it.is_binding_array) else { continue };
        let mut others = context.interface.resources.iter().filter(|other| other.set == array.set);
        let (feature, help) = match others.find(|other| excludes_arrays(other, context.options)) {
            _ if array.kind == ResourceKind::AccelerationStructure => {
                ("an array of acceleration structures", "bind each by itself")
            }
            Some(other) if other.is_binding_array => ("an array of uniform buffers", "use storage buffers"),
            Some(Resource { role: Role::PushConstants, .. }) => {
                ("an array of resources in the group of the push constants", "give it another set, or set `immediates`")
            }
            Some(_) => (
                "an array of resources in a group with a uniform buffer or a dynamic offset",
                "give it a group of its own",
            ),
            None => continue,
        };
        return context.refuse(module, module.declaration_line(variable), feature, help);
    }
    Ok(())
}

/// A pass: refuses multiview for browsers, and fits to naga what only its dialect lets through.
pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if context.options.wgsl_dialect == WgslDialect::Wgpu {
        check_binding_arrays(module, context)?;
        localize_ray_queries(module, context)?;
        return narrow_indices(module);
    }
    let is_view = |&id: &ValueId| module.as_global(id).is_some_and(|it| it.io.built_in == Some(BuiltIn::ViewIndex));
    let Some(read) = module.find(|inst| inst.args.iter().any(is_view)) else { return Ok(()) };
    let help = "draw each view in its own pass, or set `wgsl-dialect = \"wgpu\"` for native wgpu";
    context.refuse(module, read.line, "multiview rendering (ViewIndex)", help)
}

/// naga takes a ray query only as a function's variable, and glslang makes each a global.
fn localize_ray_queries(module: &mut Module, context: &Context<'_>) -> Result {
    let is_query = |&id: &ValueId| module.contains_type(module.global(id).ty, |ty| ty == Type::RayQuery);
    for query in module.globals.iter().copied().filter(is_query).collect_vec() {
        let mut users = Vec::new();
        for function in &module.functions {
            function.visit(|inst| users.extend(inst.args.contains(&query).then_some((function.id, inst.line))));
        }
        let Global { class, ty, .. } = *module.global(query);
        let other_function = users.iter().find(|(function, _)| *function != users[0].0);
        if let Some(&(_, line)) = other_function.or(users.first().filter(|_| module.ty(ty) != Type::RayQuery)) {
            let feature = "a ray query that several functions share, or an array of them,";
            return context.refuse(module, line, feature, "declare each query in the function that runs it");
        }
        debug_assert_eq!(class, StorageClass::Private);
        let mut local = None;
        module.rewrite(|b, inst: &mut Inst| {
            if inst.args.contains(&query) {
                let local = *local.get_or_insert_with(|| b.variable(ty));
                let name = b.name(query).cloned();
                b.set_name(local, name);
                inst.substitute(query, local);
            }
            Ok(Rewrite::Keep)
        })?;
        module.globals.retain(|&id| id != query);
    }
    Ok(())
}

/// An index has 32 bits in WGSL.
fn narrow_indices(module: &mut Module) -> Result {
    module.rewrite(|b, inst| {
        if matches!(inst.op, Op::AccessChain | Op::VectorExtractDynamic) {
            for index in inst.args.iter_mut().skip(1) {
                if b.shape(*index).0.size() == 8 {
                    *index = b.resize(*index, Scalar::U32);
                }
            }
        }
        Ok(Rewrite::Keep)
    })
}
