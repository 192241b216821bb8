//! What `Default` gives a field whose uniform has an initial value in the shader.

use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{Member, Type, Value};
use shaderx::layout::Scalar;

use super::constants::literal;

/// An expression for a field of `size` bytes. `None` if it starts as zero.
pub fn expression(member: &Member, size: u32) -> Option<String> {
    if !has_initial_value(member) {
        return None;
    }
    let mut bytes = vec![0; member.ty.size().max(size) as usize];
    write_member(member, &mut bytes);
    bytes.truncate(size as usize);
    Some(match member.ty {
        Type::Scalar(scalar) => component(scalar, &bytes),
        Type::Vector { scalar, .. } => {
            let components = bytes.chunks(scalar.size() as usize).map(|it| component(scalar, it)).collect_vec();
            format!("[{}]", components.join(", "))
        }
        Type::Matrix { .. } | Type::Array { .. } | Type::Struct(_) => {
            format!("::shaderx::bytemuck::pod_read_unaligned(&{bytes:?})")
        }
    })
}

fn has_initial_value(member: &Member) -> bool {
    let mut ty = &member.ty;
    while let Type::Array { element, .. } = ty {
        ty = element;
    }
    member.initial.is_some() || matches!(ty, Type::Struct(inner) if inner.members.iter().any(has_initial_value))
}

/// A member's own value wins over those that its type's members have.
fn write_member(member: &Member, bytes: &mut [u8]) {
    match &member.initial {
        Some(initial) => {
            let len = initial.len().min(bytes.len());
            bytes[..len].copy_from_slice(&initial[..len]);
        }
        None => write_parts(&member.ty, bytes),
    }
}

fn write_parts(ty: &Type, bytes: &mut [u8]) {
    match ty {
        Type::Struct(inner) => {
            for member in &inner.members {
                write_member(member, &mut bytes[member.offset as usize..]);
            }
        }
        Type::Array { element, len, stride } => {
            for index in 0..len.unwrap_or(0) {
                write_parts(element, &mut bytes[(index * stride) as usize..]);
            }
        }
        Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => {}
    }
}

fn component(scalar: Scalar, bytes: &[u8]) -> String {
    let mut wide = [0; 8];
    wide[..bytes.len()].copy_from_slice(bytes);
    literal(Value { scalar, bits: u64::from_le_bytes(wide) })
}
