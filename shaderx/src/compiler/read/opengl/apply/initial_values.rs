//! The values that uniforms and variables start with.

use super::find_global;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{Constant, Inst, Member, Module, Rewrite, Struct, Type, ValueId, View};
use crate::compiler::read::opengl::interface::INITIAL_PREFIX;
use crate::compiler::read::opengl::names::as_written;
use crate::compiler::read::opengl::variables::ZERO_PREFIX;

/// Takes out the stores that stand for an initial value or for a zero.
pub(super) fn take(module: &mut Module) -> Result<(), Diagnostic> {
    module.rewrite(|b, inst| {
        let View::Store { pointer, value } = inst.view() else { return Ok(Rewrite::Keep) };
        let Some(name) = b.name(pointer).cloned() else { return Ok(Rewrite::Keep) };
        if name.starts_with(ZERO_PREFIX)
            && let Some(View::Load { pointer: variable }) = b.producer(value).map(Inst::view)
        {
            let ty = b.pointee(variable);
            let zero = b.zero(ty);
            b.store(variable, zero);
            return Ok(Rewrite::Remove);
        }
        if let Some(uniform) = name.strip_prefix(INITIAL_PREFIX)
            && let Some(block) = find_global(b, uniform)
        {
            if b.as_constant(value).is_none() {
                let message = format!("the initial value of `{}` cannot be computed when the shader is built", as_written(uniform));
                let help = "write it with literals, arithmetic and constructors, or remove it and set the uniform from the host";
                return Err(b.error(inst.line, message).help(help));
            }
            set(b, block, 0, value);
            return Ok(Rewrite::Remove);
        }
        Ok(Rewrite::Keep)
    })
}

/// Gives a member of a block a constant as its initial value.
pub(super) fn set(module: &mut Module, block: ValueId, member: usize, value: ValueId) {
    let mut structure = Struct::clone(module.structure(module.global(block).ty));
    let mut bytes = Vec::new();
    write_constant(module, value, &structure.members[member], 0, &mut bytes);
    structure.members[member].initial = Some(bytes.into());
    let ty = module.intern_struct(structure);
    module.edit_global(block, |global| global.ty = ty);
}

/// Writes a constant where `stored`, a member of a block or a part of one, has it.
fn write_constant(module: &Module, value: ValueId, stored: &Member, start: u32, bytes: &mut Vec<u8>) {
    match (module.as_constant(value), module.ty(stored.ty)) {
        (Some(Constant::Scalar(bits)), Type::Numeric(scalar, _)) => {
            let range = start as usize..(start + scalar.size()) as usize;
            bytes.resize(bytes.len().max(range.end), 0);
            bytes[range].copy_from_slice(&bits.to_le_bytes()[..scalar.size() as usize]);
        }
        (Some(Constant::Composite(parts)), Type::Struct(_)) => {
            for (&part, member) in parts.iter().zip(module.members(stored.ty)) {
                write_constant(module, part, member, start + member.offset.unwrap_or(0), bytes);
            }
        }
        (Some(Constant::Composite(parts)), ty) => {
            let stride = match ty {
                Type::Numeric(scalar, _) => Some(scalar.size()),
                Type::Array { stride, .. } => stride,
                _ => stored.matrix_stride,
            };
            let element = Member { ty: module.element(stored.ty, 0), ..stored.clone() };
            for (index, &part) in (0..).zip(parts.iter()) {
                write_constant(module, part, &element, start + index * stride.unwrap_or(0), bytes);
            }
        }
        // What is not written is zero.
        _ => {}
    }
}
