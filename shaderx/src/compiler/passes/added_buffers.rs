//! Reads from a small buffer, which the host fills, what a target does not have built in.
//!
//! ```text
//! before: n = lights.items.length();
//! after:  n = (buffer_sizes.lights - 16) / 32;
//! ```

use super::{Context, Result};
use crate::compiler::ir::{
    Builder, BuiltIn, Global, Length, Member, Module, Op, Rewrite, StorageClass, Struct, Type, ValueId, View,
};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{self, Count, Resource, ResourceKind, Role};
use crate::layout::Scalar;

/// The members of the buffer of draw parameters. It ends before the last if no shader reads that.
const DRAW_PARAMETERS: [BuiltIn; 3] = [BuiltIn::BaseVertex, BuiltIn::BaseInstance, BuiltIn::DrawIndex];

/// Reads all that the buffer of draw parameters holds from it.
pub(crate) fn read_draw_parameters(module: &mut Module, context: &Context<'_>) -> Result {
    read_built_ins(module, context, &DRAW_PARAMETERS)
}

/// The same for a target that has the others built in.
pub(crate) fn read_draw_index(module: &mut Module, context: &Context<'_>) -> Result {
    read_built_ins(module, context, &[BuiltIn::DrawIndex])
}

pub(crate) fn has_draw_index(draw_parameters: &Resource) -> bool {
    let ResourceKind::Buffer { ty: model::Type::Struct(block), .. } = &draw_parameters.kind else { return false };
    block.members.len() == DRAW_PARAMETERS.len()
}

fn read_built_ins(module: &mut Module, context: &Context<'_>, lacking: &[BuiltIn]) -> Result {
    let Some((buffer, _)) = declare(module, context, |role| *role == Role::DrawParameters) else { return Ok(()) };
    module.rewrite(|b, inst| {
        let View::Load { pointer } = inst.view() else { return Ok(Rewrite::Keep) };
        let built_in = b.as_global(pointer).and_then(|global| global.io.built_in).filter(|it| lacking.contains(it));
        let Some(member) = DRAW_PARAMETERS.iter().position(|&it| Some(it) == built_in) else {
            return Ok(Rewrite::Keep);
        };
        let Type::Numeric(scalar @ (Scalar::I32 | Scalar::U32), 1) = b.ty(inst.ty) else { return Ok(Rewrite::Keep) };
        let pointer = b.chain_at(buffer, &[member as u32]);
        let value = b.load(pointer);
        Ok(Rewrite::Replace(b.bitcast(value, scalar)))
    })
}

/// Computes the length of each runtime-sized array from the table of buffer sizes.
pub(crate) fn read_buffer_sizes(module: &mut Module, context: &Context<'_>) -> Result {
    let is_table = |role: &Role| matches!(role, Role::BufferSizes { .. });
    let Some((table, Role::BufferSizes { buffers })) = declare(module, context, is_table) else { return Ok(()) };
    module.rewrite(|b, inst| {
        let View::ArrayLength { block, member } = inst.view() else { return Ok(Rewrite::Keep) };
        Ok(match array_length(b, context, (block, member), table, buffers) {
            Some(length) => Rewrite::Replace(b.bitcast(length, b.numeric(inst.ty).0)),
            None => Rewrite::Keep,
        })
    })
}

/// Adds a variable for the program's buffer in this role, if it has one.
fn declare<'a>(
    module: &mut Module,
    context: &Context<'a>,
    is_wanted: fn(&Role) -> bool,
) -> Option<(ValueId, &'a Role)> {
    let (index, resource) = context.interface.resources.iter().enumerate().find(|(_, it)| is_wanted(&it.role))?;
    let ResourceKind::Buffer { ty: model::Type::Struct(block), .. } = &resource.kind else { return None };
    let word = module.scalar(Scalar::U32);
    let member = |member: &model::Member| {
        let ty = match member.ty {
            model::Type::Array { len: Some(len), stride, .. } => {
                module.intern(Type::Array { element: word, len: Length::Fixed(len), stride: Some(stride) })
            }
            model::Type::Scalar(scalar) => module.scalar(scalar),
            _ => word,
        };
        Member { offset: Some(member.offset), ..Member::new(member.name.as_str().into(), ty) }
    };
    let members = block.members.iter().map(member).collect_vec();
    let ty = module.intern_struct(Struct::new(block.name.as_str().into(), members));
    let global = Global { resource: Some(index), ..Global::new(StorageClass::Uniform, ty) };
    Some((module.add_global(None, global), &resource.role))
}

fn array_length(
    b: &mut Builder<'_>,
    context: &Context<'_>,
    (block, array): (ValueId, u32),
    sizes: ValueId,
    buffers: &[usize],
) -> Option<ValueId> {
    let (variable, indices) = b.path(block);
    let (resource, indices) = (b.global(variable).resource?, indices.to_vec());
    let (element, members) = indices.split_at(usize::from(context.interface.resources[resource].count != Count::One));
    let (mut ty, mut start) = (b.innermost(b.pointee(variable)), 0);
    for member in members.iter().filter_map(|&index| b.index(index)).chain([array]) {
        let member = b.members(ty).get(member as usize)?;
        (ty, start) = (member.ty, start + member.offset?);
    }
    let Type::Array { stride: Some(stride), .. } = b.ty(ty) else { return None };
    let member = b.uint(buffers.iter().position(|&buffer| buffer == resource)? as u32);
    let mut pointer = b.chain(sizes, &[member]);
    if context.interface.resources[resource].count == Count::Unsized {
        let (address, words) = (b.load(pointer), b.block_of_words("Sizes".into(), Length::Runtime));
        let ty = b.pointer(StorageClass::PhysicalStorageBuffer, words);
        let block = b.op(Op::ConvertUToPtr, ty, &[address]);
        pointer = b.chain_at(block, &[0]);
    }
    let pointer = b.chain(pointer, element);
    let bytes = b.load(pointer);
    let bytes = if start == 0 { bytes } else { b.binary_with(Op::ISub, bytes, start.into()) };
    Some(b.binary_with(Op::UDiv, bytes, stride.into()))
}
