//! Specialization constants, grouped as the host sets them.

use super::Writer;
use super::values::Expr;
use crate::compiler::ir::{Constant, Id};
use crate::compiler::model::Override;

/// The module's constants of one id. `local_size_x_id` makes one beside the `constant_id` of that number.
pub(crate) struct Setting<'a> {
    pub reflected: &'a Override,
    /// Each has its own type and default.
    pub constants: Vec<(Id, u64)>,
}

impl<'a> Writer<'a> {
    /// Names each specialization constant.
    pub(crate) fn settings(&mut self) -> Vec<Setting<'a>> {
        let mut settings = Vec::new();
        for reflected in &self.context.interface.overrides {
            let own = |&constant: &Id| match *self.module.as_constant(constant)? {
                Constant::Override { id, default } if id == reflected.id => Some((constant, default)),
                _ => None,
            };
            let mut constants: Vec<(Id, u64)> = self.module.spec_constants.iter().filter_map(own).collect();
            constants.sort_by_key(|&(constant, _)| self.module.name(constant).is_none());
            for &(constant, _) in &constants {
                let name = self.names.global(self.module.name(constant).map_or(&reflected.name, |name| name));
                self.exprs[constant as usize] = Some(Expr { is_const: true, ..Expr::primary(name) });
            }
            settings.extend((!constants.is_empty()).then_some(Setting { reflected, constants }));
        }
        settings
    }

    /// `given`, which has the type that the host sets, as the type of `constant`.
    pub(crate) fn as_type_of(&mut self, constant: Id, setting: &Setting<'_>, given: &str) -> String {
        if self.module.shape(constant).0 == setting.reflected.scalar {
            return given.to_owned();
        }
        format!("{}({given})", self.type_name(self.module.type_of(constant)))
    }
}
