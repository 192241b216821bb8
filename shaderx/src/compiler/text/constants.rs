//! Constants, and specialization constants grouped as the host sets them.

use super::values::{Expr, Precedence};
use super::{Dialect, Printer};
use crate::compiler::ir::{Constant, Length, Type, ValueId};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::Override;

/// Constants can share their parts, and so be far larger as text.
const MAX_CONSTANT_BYTES: usize = 1 << 24;

/// The module's constants of one id. `local_size_x_id` makes one beside the `constant_id` of that number.
pub(crate) struct OverrideGroup<'a> {
    pub reflected: &'a Override,
    /// Each has its own type and default.
    pub constants: Vec<(ValueId, u64)>,
}

impl<'a, D: Dialect> Printer<'a, D> {
    /// Names each specialization constant.
    pub(crate) fn override_groups(&mut self) -> Vec<OverrideGroup<'a>> {
        let mut groups = Vec::new();
        for reflected in &self.context.interface.overrides {
            let own = |&constant: &ValueId| match *self.module.as_constant(constant)? {
                Constant::Override { id, default } if id == reflected.id => Some((constant, default)),
                _ => None,
            };
            let mut constants = self.module.spec_constants.iter().filter_map(own).collect_vec();
            sort_by_key(&mut constants, |&(constant, _)| self.module.name(constant).is_none());
            for &(constant, _) in &constants {
                let name = self.names.global(self.module.name(constant).map_or(&reflected.name, |name| name));
                self.exprs[constant] = Some(Expr { is_const: true, ..Expr::primary(name) });
            }
            if !constants.is_empty() {
                groups.push(OverrideGroup { reflected, constants });
            }
        }
        groups
    }

    /// `given`, which has the type that the host sets, as the type of `constant`.
    pub(crate) fn as_type_of(&mut self, constant: ValueId, group: &OverrideGroup<'_>, given: &str) -> String {
        if self.module.shape(constant).0 == group.reflected.scalar {
            return given.to_owned();
        }
        format!("{}({given})", self.type_name(self.module.type_of(constant)))
    }

    pub(super) fn constant(&mut self, id: ValueId) -> Expr {
        let (module, ty) = (self.module, self.module.type_of(id));
        let text = match (module.as_constant(id), module.ty(ty)) {
            (Some(&Constant::Scalar(bits)), Type::Numeric(scalar, _)) => D::scalar_literal(self, scalar, bits),
            (Some(Constant::Composite(parts)), Type::Numeric(..)) => {
                let is_splat = parts.iter().all(|&part| module.bits(part) == module.bits(parts[0]));
                self.convert(ty, if is_splat { &parts[..1] } else { parts }).text
            }
            (Some(Constant::Composite(parts)), _) if self.error.is_none() => {
                let parts = self.list(parts);
                D::aggregate(self, ty, &parts)
            }
            (Some(Constant::Zero | Constant::Composite(_)), _) => D::aggregate(self, ty, ""),
            (Some(other), _) => self.unsupported(other).to_owned(),
            (None, _) => {
                self.error
                    .get_or_insert_with(|| module.invalid(self.line, "a value is used where it may not be defined"));
                String::new()
            }
        };
        if text.len() > MAX_CONSTANT_BYTES {
            self.refuse("a constant this large", "put it in a buffer");
            return Expr::primary(String::new());
        }
        let precedence = if text.starts_with('-') { Precedence::Unary } else { Precedence::Primary };
        Expr { is_const: true, ..Expr::new(text, precedence) }
    }

    /// An array's length. `leaf` spells a specialization constant.
    pub(crate) fn length(&self, len: Length, leaf: &dyn Fn(ValueId) -> String) -> String {
        let id = match len {
            Length::Fixed(len) => return len.to_string(),
            Length::Runtime => return "1".to_owned(),
            Length::Constant(id) => self.module.resolved_part(id).unwrap_or(id),
        };
        match self.module.as_constant(id) {
            Some(&Constant::Scalar(bits)) => format!("({})", bits as i32),
            Some(Constant::Derived(inst)) => {
                let [a, b] = inst.operands().map(|operand| self.length(Length::Constant(operand), leaf));
                format!("({a} {} {b})", super::expressions::operator(inst.op).map_or("", |(symbol, _)| symbol))
            }
            Some(Constant::Override { .. }) => leaf(id),
            other => unreachable!("{other:?} is not a length"),
        }
    }
}
