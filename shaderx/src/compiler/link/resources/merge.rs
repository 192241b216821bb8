//! Makes one resource of two stages' declarations.

use crate::compiler::model::{Access, Member, ResourceKind, SampleType, Struct, Type};

/// The kind that serves both declarations, if there is one.
pub(super) fn merge(a: &ResourceKind, b: &ResourceKind) -> Option<ResourceKind> {
    use ResourceKind::*;
    let mut merged = a.clone();
    match (&mut merged, b) {
        (
            Buffer { storage, ty, min_size, .. },
            Buffer { storage: other_storage, ty: other_ty, min_size: other_size, .. },
        ) if storage.is_some() == other_storage.is_some() => {
            *storage = if storage == other_storage { *storage } else { Some(Access::ReadWrite) };
            *ty = merge_types(ty, other_ty)?;
            *min_size = (*min_size).max(*other_size);
        }
        (
            Texture { dimension, sample, multisampled },
            Texture { dimension: other_dimension, sample: other_sample, multisampled: other },
        ) if dimension == other_dimension && multisampled == other => {
            *sample = match (*sample, *other_sample) {
                (own, other) if own == other => own,
                (SampleType::Sint | SampleType::Uint, _) | (_, SampleType::Sint | SampleType::Uint) => return None,
                (SampleType::Depth, _) | (_, SampleType::Depth) => SampleType::Depth,
                _ => SampleType::Float,
            };
        }
        (
            StorageTexture { dimension, format, scalar, .. },
            StorageTexture { dimension: other_dimension, format: other, scalar: other_scalar, .. },
        ) if dimension == other_dimension && scalar == other_scalar && format.or(*other) == other.or(*format) => {
            *format = format.or(*other);
        }
        (Sampler(_), Sampler(_)) => {}
        _ => return None,
    }
    Some(merged)
}

/// A stage may declare only the members that it reads, so a block is the union of its declarations.
fn merge_types(a: &Type, b: &Type) -> Option<Type> {
    let (Type::Struct(a), Type::Struct(b)) = (a, b) else { return same_bytes(a, b).then(|| a.clone()) };
    let (larger, smaller) = if b.members.len() > a.members.len() { (b, a) } else { (a, b) };
    let mut members = larger.members.clone();
    let end = |member: &Member| {
        if member.ty.runtime_stride().is_some() { u32::MAX } else { member.offset + member.ty.size() }
    };
    for member in &smaller.members {
        if larger.members.iter().any(|other| other.name == member.name && other.offset != member.offset) {
            return None;
        }
        let twin = members.iter().position(|other| other.offset == member.offset).map(|index| members.remove(index));
        let member = match twin {
            Some(twin) if same_bytes(&twin.ty, &member.ty) => {
                members.push(twin);
                continue;
            }
            // HLSL often has one struct in a cbuffer, of which a stage declares the start.
            Some(twin) if twin.name == member.name => Member { ty: merge_types(&twin.ty, &member.ty)?, ..twin },
            Some(_) => return None,
            None => member.clone(),
        };
        if members.iter().any(|other| end(other) > member.offset && end(&member) > other.offset) {
            return None;
        }
        members.push(member);
    }
    members.sort_by_key(|member| member.offset);
    let last = members.last()?;
    let size = if last.ty.runtime_stride().is_some() { last.offset + last.ty.size() } else { a.size.max(b.size) };
    Some(Type::Struct(Struct { name: larger.name.clone(), size, members }))
}

/// Whether two types are the same but for names.
fn same_bytes(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (
            Type::Array { element, len, stride },
            Type::Array { element: other, len: other_len, stride: other_stride },
        ) => (len, stride) == (other_len, other_stride) && same_bytes(element, other),
        (Type::Struct(a), Type::Struct(b)) => {
            a.members.len() == b.members.len()
                && a.members.iter().zip(&b.members).all(|(a, b)| a.offset == b.offset && same_bytes(&a.ty, &b.ty))
        }
        _ => a == b,
    }
}
