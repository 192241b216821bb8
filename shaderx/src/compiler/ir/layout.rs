//! Where a target's own rules put a type.

use super::{Member, Module, Qualifier, Type, TypeId};
use crate::layout::{Layout, Major, Rule, round_up};

impl Module {
    /// The layout of a type whose members have their offsets. A runtime-sized array counts as one element.
    pub fn layout(&self, rule: Rule, ty: TypeId, qualifier: Qualifier) -> Layout {
        match self.ty(ty) {
            Type::Numeric(scalar, len) if qualifier == Qualifier::Packed => rule.packed_vector(scalar, len),
            Type::Numeric(scalar, len) => rule.vector(scalar, len),
            Type::Matrix { scalar, columns, rows } => rule.matrix(scalar, columns, rows, Major::Column),
            Type::Array { element, .. } => {
                rule.array(self.layout(rule, element, qualifier), self.part_count(ty).unwrap_or(1))
            }
            Type::Struct(_) => {
                let (mut end, mut align) = (self.structure(ty).size.unwrap_or(0), 1);
                for Member { ty, offset, qualifier, .. } in self.members(ty) {
                    let member = self.layout(rule, *ty, *qualifier);
                    (end, align) = (end.max(offset.unwrap_or(0).saturating_add(member.size)), align.max(member.align));
                }
                Layout { size: round_up(end, align), align }
            }
            _ => Layout { size: 0, align: 1 },
        }
    }
}
