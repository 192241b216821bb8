//! Questions about a tree.

use rustc_hash::FxHashSet;

use super::{Attribute, ExprId, ExprKind, Function, Meaning, Span, Tree, VariableId, VariableKind};
use crate::compiler::lists::CollectVec;

/// The attributes that make a function an entry point, wgpu's own included.
pub(in crate::compiler::read::wgsl) const STAGES: [&str; 9] =
    ["vertex", "fragment", "compute", "task", "mesh", "ray_generation", "any_hit", "closest_hit", "miss"];

impl Tree {
    pub fn text(&self, span: Span) -> &str {
        &self.code[span.start..span.end]
    }

    pub fn text_of(&self, expression: ExprId) -> &str {
        self.text(self[expression].span)
    }

    pub fn name_of(&self, variable: VariableId) -> &str {
        self.text(self[variable].name)
    }

    /// Every expression, each after its operands.
    pub fn expressions(&self) -> impl DoubleEndedIterator<Item = ExprId> + ExactSizeIterator + use<> {
        (0..self.expressions.len()).map(ExprId)
    }

    pub fn variables(&self) -> impl Iterator<Item = VariableId> + use<> {
        (0..self.variables.len()).map(VariableId)
    }

    /// What an expression stands for, if it is a name.
    pub fn meaning(&self, expression: ExprId) -> Option<Meaning> {
        match self[expression].kind {
            ExprKind::Name { meaning, .. } => Some(meaning),
            _ => None,
        }
    }

    /// The variable, constant or parameter that an expression names.
    pub fn variable(&self, expression: ExprId) -> Option<VariableId> {
        let Meaning::Variable(variable) = self.meaning(self.without_parentheses(expression))? else { return None };
        Some(variable)
    }

    pub fn without_parentheses(&self, mut expression: ExprId) -> ExprId {
        while let ExprKind::Parentheses(inner) = self[expression].kind {
            expression = inner;
        }
        expression
    }

    /// Follows aliases. A cycle of them, which naga refuses, is left as it is.
    pub fn without_aliases(&self, mut ty: ExprId) -> ExprId {
        for _ in 0..self.alias_count {
            let Some(Meaning::Alias(other)) = self.meaning(self.without_parentheses(ty)) else { break };
            ty = other;
        }
        self.without_parentheses(ty)
    }

    /// The name and the template arguments of a predeclared type, function or word.
    pub fn predeclared(&self, expression: ExprId) -> Option<(&str, &[ExprId])> {
        match &self[self.without_aliases(expression)].kind {
            ExprKind::Name { name, template, meaning: Meaning::Predeclared } => Some((self.text(*name), template)),
            _ => None,
        }
    }

    /// The name and the arguments of a call of a built-in function or of a predeclared type.
    pub fn built_in_call(&self, expression: ExprId) -> Option<(&str, &[ExprId])> {
        let ExprKind::Call { callee, arguments } = &self[expression].kind else { return None };
        Some((self.predeclared(*callee)?.0, arguments))
    }

    /// The position of the function that an expression calls, and the arguments.
    pub fn function_call(&self, expression: ExprId) -> Option<(usize, &[ExprId])> {
        let ExprKind::Call { callee, arguments } = &self[expression].kind else { return None };
        let Meaning::Function(function) = self.meaning(*callee)? else { return None };
        (self.functions[function].parameters.len() == arguments.len()).then_some((function, arguments))
    }

    /// The members of a type that is a struct, and none of any other.
    pub fn members(&self, ty: ExprId) -> &[VariableId] {
        match self.meaning(self.without_aliases(ty)) {
            Some(Meaning::Struct(position)) => &self.structs[position].members,
            _ => &[],
        }
    }

    pub fn attribute<'a>(&self, attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
        attributes.iter().find(|attribute| self.text(attribute.name) == name)
    }

    /// The name in `@builtin(...)`.
    pub fn built_in_value(&self, attributes: &[Attribute]) -> Option<&str> {
        Some(self.text_of(*self.attribute(attributes, "builtin")?.arguments.first()?))
    }

    pub fn stage(&self, function: &Function) -> Option<&str> {
        function.attributes.iter().map(|attribute| self.text(attribute.name)).find(|name| STAGES.contains(name))
    }

    pub fn has_overrides(&self) -> bool {
        self.globals.iter().any(|&global| self[global].kind == VariableKind::Override)
    }

    /// The extensions that `enable` names, or the language features that `requires` does.
    pub fn directive_names(&self, keyword: &str) -> Vec<Span> {
        let directives = self.directives.iter().filter(|directive| self.text(directive.keyword) == keyword);
        directives.flat_map(|directive| directive.names.clone()).collect_vec()
    }

    /// The positions of the functions, each after those that it calls. Recursion, which naga refuses, is ignored.
    pub fn call_order(&self) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack = (0..self.functions.len()).rev().map(|position| (position, false)).collect_vec();
        while let Some((position, has_callees_done)) = stack.pop() {
            if has_callees_done {
                order.push(position);
            } else if seen.insert(position) {
                stack.push((position, true));
                for expression in self.functions[position].expressions() {
                    if let Some((callee, _)) = self.function_call(expression) {
                        stack.push((callee, false));
                    }
                }
            }
        }
        order
    }
}
