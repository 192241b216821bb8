//! Which expressions are references or pointers, and to what. WGSL calls both memory views.

use super::{ExprId, ExprKind, Meaning, Tree, UnaryOperator, VariableId, VariableKind};

#[derive(Clone, Copy, Debug)]
pub(in crate::compiler::read::wgsl) struct View {
    /// The variable or pointer parameter that it starts at.
    pub root: VariableId,
    pub is_pointer: bool,
    /// No member or index narrows it.
    pub is_whole: bool,
}

impl Tree {
    pub fn view(&self, expression: ExprId) -> Option<View> {
        self.views.get(expression.0).copied().flatten()
    }

    /// The address space of a variable or a pointer parameter, and its access mode if it states one.
    pub fn address_space(&self, root: VariableId) -> Option<(&str, Option<&str>)> {
        let variable = &self[root];
        let (space, access) = match variable.kind {
            VariableKind::Var if !variable.is_global => return Some(("function", None)),
            VariableKind::Var if variable.template.is_empty() => return Some(("handle", None)),
            VariableKind::Var => (variable.template[0], variable.template.get(1)),
            VariableKind::Parameter => match self.predeclared(variable.ty?)? {
                ("ptr", template) => (*template.first()?, template.get(2)),
                _ => return None,
            },
            VariableKind::Let | VariableKind::Const | VariableKind::Override | VariableKind::Member => return None,
        };
        Some((self.text_of(space), access.map(|&access| self.text_of(access))))
    }

    pub(super) fn find_views(&mut self) {
        for expression in self.expressions() {
            let view = self.view_from_operands(expression);
            self.views.push(view);
        }
    }

    fn view_from_operands(&self, expression: ExprId) -> Option<View> {
        match self[expression].kind {
            ExprKind::Name { meaning: Meaning::Variable(root), .. } => match self[root].kind {
                VariableKind::Var => Some(View { root, is_pointer: false, is_whole: true }),
                VariableKind::Parameter => {
                    self.address_space(root).map(|_| View { root, is_pointer: true, is_whole: true })
                }
                VariableKind::Let => self.view(self[root].value?).filter(|view| view.is_pointer),
                VariableKind::Const | VariableKind::Override | VariableKind::Member => None,
            },
            ExprKind::Parentheses(inner) => self.view(inner),
            ExprKind::Unary(UnaryOperator::AddressOf, inner) => Some(View { is_pointer: true, ..self.view(inner)? }),
            ExprKind::Unary(UnaryOperator::Dereference, inner) => Some(View { is_pointer: false, ..self.view(inner)? }),
            ExprKind::Index { base, .. } | ExprKind::Member { base, .. } => {
                Some(View { is_pointer: false, is_whole: false, ..self.view(base)? })
            }
            _ => None,
        }
    }
}
