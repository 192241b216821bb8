//! The text of what a pointer points to, and of a handle.

use super::values::COMPONENTS;
use super::{Dialect, Printer, join};
use crate::compiler::ir::{Id, Inst, Length, Op, Qualifier, StorageClass, Type, TypeId, ValueId};

impl<D: Dialect> Printer<'_, D> {
    /// A bit that stands for the memory behind a pointer or handle. Resources may alias, so they share one.
    pub(crate) fn memory_of(&self, reference: ValueId) -> u64 {
        let variable = self.producers.root(reference);
        match self.module.as_global(variable) {
            Some(global) if global.class == StorageClass::UniformConstant => 1,
            Some(global) if global.is_immutable() => 0,
            Some(global) if global.is_resource() => 1,
            None if self.module.class_of(variable) == Some(StorageClass::PhysicalStorageBuffer) => 1,
            _ => 2 << (variable.number() % 63),
        }
    }

    /// The text of what a pointer points to, or of a handle, and its qualifier.
    pub(crate) fn place(&mut self, reference: ValueId) -> (String, Qualifier) {
        self.operands.any_at_run_time = true;
        if let Some(source) =
            self.producers.get(reference).filter(|inst| inst.op != Op::AccessChain).and_then(Inst::source)
        {
            return self.place(source);
        }
        let (module, (variable, indices)) = (self.module, self.producers.path(reference));
        let (mut text, mut ty) = (self.start_of_place(variable), module.pointee(variable));
        let mut qualifier = module.as_global(variable).map_or(Qualifier::Plain, |global| global.qualifier);
        for (position, &index) in indices.iter().enumerate() {
            match module.index(index) {
                Some(index) if qualifier != Qualifier::Packed && !matches!(module.ty(ty), Type::Array { .. }) => {
                    self.push_part(&mut text, ty, index);
                    qualifier = module.members(ty).get(index as usize).map_or(qualifier, |member| member.qualifier);
                }
                known => {
                    // A length that is set later may be less than an index that the code then never uses.
                    let may_be_past_end = D::SYNTAX.checks_constant_indices
                        && known > Some(0)
                        && matches!(module.ty(ty), Type::Array { len: Length::Constant(_), .. });
                    let known = known.filter(|_| !may_be_past_end);
                    let index = known.map_or_else(|| self.index(index), |index| index.to_string());
                    let element = if position == 0 { D::resource_element(self, variable, &text, &index) } else { None };
                    text = element.unwrap_or_else(|| join(&[&text, "[", &index, "]"]));
                }
            }
            ty = module.indexed(ty, index);
        }
        (text, qualifier)
    }

    /// A variable, or what a device address leads to.
    fn start_of_place(&mut self, root: ValueId) -> String {
        match self.producers.get(root).map(Inst::operands) {
            Some([address]) => D::addressed(self, address, self.module.pointee(root)),
            None => self.name_of(root),
        }
    }

    /// An index that is not a plain constant.
    pub(crate) fn index(&mut self, index: ValueId) -> String {
        if D::SYNTAX.checks_constant_indices && self.is_const(index) {
            self.at_run_time(index)
        } else {
            self.value(index)
        }
    }

    /// Appends what selects one part of a composite.
    pub(crate) fn push_part(&mut self, text: &mut String, ty: TypeId, index: u32) {
        match self.module.ty(ty) {
            Type::Numeric(..) => {
                text.push('.');
                text.push_str(COMPONENTS[index as usize]);
            }
            Type::Struct(_) => {
                self.type_name(ty);
                text.push('.');
                text.push_str(&self.member_names[&ty][index as usize]);
            }
            Type::Array { .. } | Type::Matrix { .. } => text.push_str(&format!("[{index}]")),
            other => text.push_str(self.unsupported(other)),
        }
    }
}
