//! Reads from a small buffer what one target has built in and the other lacks.

use super::{Context, Result};
use crate::compiler::ir::{
    Builder, BuiltIn, Global, Id, Inst, Length, Member, Module, Op, Rewrite, StorageClass, Struct, Type,
};
use crate::compiler::model::{self, Count, ResourceKind, Role};
use crate::layout::Scalar;

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let is_wanted = |role: &Role| {
        if context.is_wgsl() { *role == Role::DrawParameters } else { matches!(role, Role::BufferSizes { .. }) }
    };
    let Some(index) = context.interface.resources.iter().position(|resource| is_wanted(&resource.role)) else {
        return Ok(());
    };
    let resource = &context.interface.resources[index];
    let ResourceKind::Buffer { ty: model::Type::Struct(block), .. } = &resource.kind else { return Ok(()) };
    let buffer = declare(module, block, index);
    module.rewrite(|b, inst| {
        let value = match (&resource.role, inst.op) {
            (Role::BufferSizes { buffers }, Op::ArrayLength) => array_length(b, context, inst, buffer, buffers),
            (Role::DrawParameters, Op::Load) => base_index(b, inst, buffer),
            _ => None,
        };
        Ok(value.map_or(Rewrite::Keep, |value| Rewrite::Replace(b.bitcast(value, b.shape(inst.id).0))))
    })
}

fn declare(module: &mut Module, block: &model::Struct, resource: usize) -> Id {
    let word = module.scalar(Scalar::U32);
    let member = |member: &model::Member| {
        let ty = match member.ty {
            model::Type::Array { len: Some(len), stride, .. } => {
                module.intern(Type::Array { element: word, len: Length::Fixed(len), stride: Some(stride) })
            }
            _ => word,
        };
        Member { offset: Some(member.offset), ..Member::new(member.name.as_str().into(), ty) }
    };
    let members = block.members.iter().map(member).collect();
    let ty = module.intern_struct(Struct::new(block.name.as_str().into(), members));
    module.add_global(None, Global { resource: Some(resource), ..Global::new(StorageClass::Uniform, ty) })
}

fn base_index(b: &mut Builder<'_>, load: &Inst, buffer: Id) -> Option<Id> {
    let built_in = b.as_global(load.args[0])?.io.built_in?;
    let member = [BuiltIn::BaseVertex, BuiltIn::BaseInstance].iter().position(|&own| own == built_in)?;
    matches!(b.ty(load.ty), Type::Numeric(Scalar::I32 | Scalar::U32, 1)).then_some(())?;
    let pointer = b.chain_at(buffer, &[member as u32]);
    Some(b.load(pointer))
}

fn array_length(b: &mut Builder<'_>, context: &Context<'_>, inst: &Inst, sizes: Id, buffers: &[usize]) -> Option<Id> {
    let (variable, indices) = b.path(inst.args[0]);
    let (resource, indices) = (b.global(variable).resource?, indices.to_vec());
    let (element, members) = indices.split_at(usize::from(context.interface.resources[resource].count != Count::One));
    let (mut ty, mut start) = (b.innermost(b.pointee(variable)), 0);
    for member in members.iter().filter_map(|&index| b.index(index)).chain([inst.literals[0]]) {
        let member = b.members(ty).get(member as usize)?;
        (ty, start) = (member.ty, start + member.offset?);
    }
    let Type::Array { stride: Some(stride), .. } = b.ty(ty) else { return None };
    let member = b.uint(buffers.iter().position(|&buffer| buffer == resource)? as u32);
    let pointer = b.chain(sizes, &[&[member], element].concat());
    let bytes = b.load(pointer);
    let bytes = if start == 0 { bytes } else { b.binary_with(Op::ISub, bytes, start.into()) };
    Some(b.binary_with(Op::UDiv, bytes, stride.into()))
}
