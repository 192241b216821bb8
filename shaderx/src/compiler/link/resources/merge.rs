//! Makes one resource of two stages' declarations.

use crate::compiler::lists::sort_by_key;
use crate::compiler::model::{Access, Member, ResourceKind, SampleType, SamplerKind, Struct, Type};

/// The kind that serves both declarations, if there is one.
pub(super) fn merge(a: &ResourceKind, b: &ResourceKind) -> Option<ResourceKind> {
    use ResourceKind::*;
    let mut merged = a.clone();
    match (&mut merged, b) {
        (
            Buffer { storage, ty, min_size, .. },
            Buffer { storage: other_storage, ty: other_ty, min_size: other_size, .. },
        ) if storage.is_some() == other_storage.is_some() => {
            if storage != other_storage {
                *storage = Some(Access::ReadWrite);
            }
            *ty = merge_types(ty, other_ty)?;
            *min_size = (*min_size).max(*other_size);
        }
        (
            Texture { dimension, sample, multisampled },
            Texture { dimension: other_dimension, sample: other_sample, multisampled: other_multisampled },
        ) if dimension == other_dimension && multisampled == other_multisampled => {
            *sample = match (*sample, *other_sample) {
                (own, other) if own == other => own,
                (SampleType::Sint | SampleType::Uint, _) | (_, SampleType::Sint | SampleType::Uint) => return None,
                (SampleType::Depth, _) | (_, SampleType::Depth) => SampleType::Depth,
                _ => SampleType::Float,
            };
        }
        (
            StorageTexture { dimension, format, scalar, .. },
            StorageTexture { dimension: other_dimension, format: other_format, scalar: other_scalar, .. },
        ) if dimension == other_dimension && scalar == other_scalar => {
            if format.is_some() && other_format.is_some() && format != other_format {
                return None;
            }
            *format = format.or(*other_format);
        }
        (Sampler(kind), Sampler(SamplerKind::Comparison)) => *kind = SamplerKind::Comparison,
        (Sampler(_), Sampler(_)) | (AccelerationStructure, AccelerationStructure) => {}
        _ => return None,
    }
    Some(merged)
}

/// Whether two blocks call the members at each offset that both have alike.
pub(super) fn names_agree(a: &ResourceKind, b: &ResourceKind) -> bool {
    let (ResourceKind::Buffer { ty: Type::Struct(a), .. }, ResourceKind::Buffer { ty: Type::Struct(b), .. }) = (a, b)
    else {
        return true;
    };
    a.members.iter().all(|own| b.members.iter().all(|other| own.offset != other.offset || own.name == other.name))
}

/// A stage may declare only the members that it reads, so a block is the union of its declarations.
fn merge_types(a: &Type, b: &Type) -> Option<Type> {
    let (Type::Struct(a), Type::Struct(b)) = (a, b) else { return same_bytes(a, b).then(|| a.clone()) };
    let (larger, smaller) = if b.members.len() > a.members.len() { (b, a) } else { (a, b) };
    let mut members = larger.members.clone();
    for member in &smaller.members {
        if larger.members.iter().any(|other| other.name == member.name && other.offset != member.offset) {
            return None;
        }
        let mut merged = member.clone();
        if let Some(index) = members.iter().position(|other| other.offset == member.offset) {
            merged = merge_members(members.remove(index), member)?;
        }
        // HLSL may pack a member into the padding of the one before, so only what is new must keep clear.
        let is_new = !larger.members.iter().any(|known| known.offset == merged.offset && known.ty == merged.ty);
        if is_new && members.iter().any(|other| end(other) > merged.offset && end(&merged) > other.offset) {
            return None;
        }
        members.push(merged);
    }
    sort_by_key(&mut members, |member| member.offset);
    let last = members.last()?;
    let size = if last.ty.runtime_stride().is_some() { last.offset + last.ty.size() } else { a.size.max(b.size) };
    Some(Type::Struct(Struct { name: larger.name.clone(), size, members }))
}

/// Two members at one offset.
fn merge_members(mut known: Member, other: &Member) -> Option<Member> {
    if !same_bytes(&known.ty, &other.ty) {
        // HLSL often has one struct in a cbuffer, of which a stage declares the start.
        if known.name != other.name {
            return None;
        }
        known.ty = merge_types(&known.ty, &other.ty)?;
    }
    if known.initial.is_none() {
        known.initial.clone_from(&other.initial);
    }
    Some(known)
}

fn end(member: &Member) -> u32 {
    if member.ty.runtime_stride().is_some() { u32::MAX } else { member.offset + member.ty.size() }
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
