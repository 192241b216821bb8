//! Gives buffers the types that the user declared, in place of those that naga makes for Vulkan.

use naga::{AddressSpace, ArraySize, Handle, StorageAccess, TypeInner};
use rustc_hash::FxHashMap;

use crate::compiler::Diagnostic;
use crate::compiler::ir::{Member, Module, Op, Rewrite, StorageClass, Struct, Type, Wrapper};

/// naga takes a uniform's two-row matrices apart for std140, but leaves those in storage alone.
/// Returns the uniforms that are now storage.
pub(super) fn hide_uniforms(module: &mut naga::Module) -> Vec<Handle<naga::GlobalVariable>> {
    let mut hidden = Vec::new();
    for (handle, variable) in module.global_variables.iter_mut() {
        if variable.space == AddressSpace::Uniform && has_two_row_matrix(&module.types, variable.ty) {
            variable.space = AddressSpace::Storage { access: StorageAccess::LOAD };
            hidden.push(handle);
        }
    }
    hidden
}

fn has_two_row_matrix(types: &naga::UniqueArena<naga::Type>, ty: Handle<naga::Type>) -> bool {
    match types[ty].inner {
        TypeInner::Matrix { rows, .. } => rows == naga::VectorSize::Bi,
        TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => has_two_row_matrix(types, base),
        TypeInner::Struct { ref members, .. } => members.iter().any(|member| has_two_row_matrix(types, member.ty)),
        _ => false,
    }
}

/// Whether naga puts a buffer of this type in a block of its own.
fn is_wrapped(source: &naga::Module, ty: Handle<naga::Type>) -> bool {
    let is_unsized = |member: &naga::StructMember| {
        matches!(source.types[member.ty].inner, TypeInner::Array { size: ArraySize::Dynamic, .. })
    };
    match &source.types[ty].inner {
        TypeInner::Struct { members, .. } => !members.last().is_some_and(is_unsized),
        inner => !matches!(inner, TypeInner::BindingArray { .. }),
    }
}

/// A buffer that holds something other than a struct stays in a block.
pub(super) fn restore(
    module: &mut Module,
    source: &naga::Module,
    hidden: &[Handle<naga::GlobalVariable>],
) -> Result<(), Diagnostic> {
    set_struct_sizes(module, source);
    let mut unwrapped = Vec::new();
    for (handle, variable) in source.global_variables.iter() {
        let id = module.globals[handle.index()];
        if hidden.contains(&handle) {
            module.edit_global(id, |global| (global.class, global.read_only) = (StorageClass::Uniform, false));
        }
        if !module.global(id).is_buffer() || !is_wrapped(source, variable.ty) {
            continue;
        }
        let contents = module.members(module.global(id).ty)[0].clone();
        let ty = if matches!(module.ty(contents.ty), Type::Struct(_)) {
            unwrapped.push(id);
            contents.ty
        } else {
            let name = format!("{}_buffer", module.display_name(id)).into();
            let members = vec![Member { name: "value".into(), ..contents }];
            module.intern_struct(Struct { wrapper: Some(Wrapper::Buffer), ..Struct::new(name, members) })
        };
        module.edit_global(id, |global| global.ty = ty);
    }
    module.rewrite(|b, inst| {
        // naga enters each block once, at the start of a function.
        let enters_block = matches!(inst.op, Op::AccessChain)
            && unwrapped.contains(&inst.args[0])
            && b.pointee(inst.id) == b.pointee(inst.args[0]);
        Ok(if enters_block { Rewrite::Replace(inst.args[0]) } else { Rewrite::Keep })
    })
}

/// SPIR-V has no way to say what `@size` and `@align` add to the end of a struct.
fn set_struct_sizes(module: &mut Module, source: &naga::Module) {
    let sizes: FxHashMap<&str, u32> = source
        .types
        .iter()
        .filter_map(|(handle, ty)| match ty.inner {
            TypeInner::Struct { span, .. } if is_wrapped(source, handle) => Some((ty.name.as_deref()?, span)),
            _ => None,
        })
        .collect();
    module.retype(|module, ty| match module.ty(ty) {
        Type::Struct(_) => {
            let structure = Struct::clone(module.structure(ty));
            module.intern_struct(Struct { size: sizes.get(&*structure.name).copied(), ..structure })
        }
        _ => ty,
    });
}
