//! Which of Vulkan's sets of rules a block's offsets and strides keep.

use crate::compiler::ir::{Member, Module, Type, TypeId};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::layout::{Scalar, round_up};

/// What a uniform block's arrays, matrices and structs are aligned to, unless a device has the standard layout.
pub(super) const EXTENDED: u32 = 16;

/// Whether a block keeps the rules of Vulkan 1.1, with each array, matrix and struct aligned to at least `least`.
pub(super) fn is_aligned(module: &Module, block: TypeId, least: u32) -> bool {
    Checker { module, least }.structure(block, 0).is_some()
}

struct Checker<'m> {
    module: &'m Module,
    least: u32,
}

impl Checker<'_> {
    /// The size of a struct at `start` up to the end of its last member, or `None` if it breaks a rule.
    fn structure(&self, ty: TypeId, start: u32) -> Option<u32> {
        let mut members = self.module.members(ty).iter().collect_vec();
        sort_by_key(&mut members, |member| member.offset);
        let (mut end, mut free) = (0, 0);
        for member in members {
            let offset = member.offset.filter(|&offset| offset >= free)?;
            end = offset.saturating_add(self.value(member.ty, member, start.wrapping_add(offset))?);
            // Nothing may be in the padding at the end of an array, a matrix or a struct.
            let is_vector = matches!(self.module.ty(member.ty), Type::Numeric(..));
            free = if is_vector { end } else { round_up(end, self.alignment(member.ty, member)) };
        }
        Some(end)
    }

    /// Likewise for a member, or an element of it.
    fn value(&self, ty: TypeId, member: &Member, offset: u32) -> Option<u32> {
        let alignment = self.alignment(ty, member);
        let is_aligned = |bytes: u32| bytes.is_multiple_of(alignment).then_some(bytes);
        match self.module.ty(ty) {
            Type::Numeric(scalar, len) => {
                // A vector needs only its component's alignment, but must not straddle 16 bytes without need.
                let size = scalar.size() * len;
                (offset.is_multiple_of(16) || offset % 16 + size <= 16).then_some(size)
            }
            Type::Matrix { scalar, columns, rows } => {
                let (count, len) = member.major.vectors(columns, rows);
                is_aligned(offset)?;
                Some(is_aligned(member.matrix_stride?)?.saturating_mul(count - 1).saturating_add(scalar.size() * len))
            }
            Type::Array { element, stride, .. } => {
                let last = self.module.part_count(ty).unwrap_or(1) - 1;
                let size = self.value(element, member, is_aligned(offset)?)?;
                Some(is_aligned(stride?)?.saturating_mul(last).saturating_add(size))
            }
            _ => self.structure(ty, is_aligned(offset)?),
        }
    }

    fn alignment(&self, ty: TypeId, member: &Member) -> u32 {
        let of_vector = |scalar: Scalar, len: u32| scalar.size() * len.next_power_of_two();
        let own = match self.module.ty(ty) {
            Type::Numeric(scalar, len) => return of_vector(scalar, len),
            Type::Matrix { scalar, columns, rows } => of_vector(scalar, member.major.vectors(columns, rows).1),
            Type::Array { element, .. } => self.alignment(element, member),
            _ => self.module.members(ty).iter().map(|it| self.alignment(it.ty, it)).max().unwrap_or(1),
        };
        own.max(self.least)
    }
}
