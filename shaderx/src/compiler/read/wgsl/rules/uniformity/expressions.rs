//! The uniformity of values. `flow` is always the control flow in which an expression is evaluated.

use super::built_ins::{self, Rule};
use super::graph::{Node, Role, Sources};
use super::{Analysis, Need};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::syntax::{BinaryOperator, ExprId, ExprKind, Meaning, View};

impl Analysis<'_> {
    /// For a reference, the value that is loaded through it.
    pub(super) fn value(&mut self, flow: Node, expression: ExprId) -> Node {
        let own = self.without_load(flow, expression);
        match self.tree.view(expression) {
            Some(view) if !view.is_pointer => self.contents(own, view, expression),
            _ => own,
        }
    }

    /// What is in the memory at `address`.
    fn contents(&mut self, address: Node, view: View, expression: ExprId) -> Node {
        if let Some(&slot) = self.slots.get(&view.root) {
            return self.graph.join(address, self.state[slot]);
        }
        match self.tree.address_space(view.root) {
            Some(("uniform" | "handle" | "immediate", _) | ("storage", None | Some("read"))) => address,
            _ => self.graph.add(Role::Varying(expression), &[]),
        }
    }

    /// For a reference, its address.
    pub(super) fn without_load(&mut self, flow: Node, expression: ExprId) -> Node {
        let tree = self.tree;
        match tree[expression].kind {
            ExprKind::Name { meaning: Meaning::Variable(variable), .. } => match self.values.get(&variable) {
                _ if self.varying_inputs.contains(&variable) => self.graph.add(Role::Varying(expression), &[]),
                Some(&value) => self.graph.join(flow, value),
                None => flow,
            },
            ExprKind::Number | ExprKind::Bool(_) | ExprKind::String | ExprKind::Name { .. } => flow,
            ExprKind::Parentheses(base) | ExprKind::Member { base, .. } => self.without_load(flow, base),
            ExprKind::Unary(_, operand) if tree.view(expression).is_some() => self.without_load(flow, operand),
            ExprKind::Unary(_, operand) => self.value(flow, operand),
            ExprKind::Index { base, index } => {
                let (base, index) = (self.without_load(flow, base), self.value(flow, index));
                self.graph.join(base, index)
            }
            ExprKind::Binary(BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr, left, right) => {
                let chosen = self.condition(flow, left);
                self.value(chosen, right)
            }
            ExprKind::Binary(_, left, right) => {
                let (left, right) = (self.value(flow, left), self.value(flow, right));
                self.graph.join(left, right)
            }
            ExprKind::Call { ref arguments, .. } => {
                let values = arguments.iter().map(|&argument| self.value(flow, argument)).collect_vec();
                match (tree.function_call(expression), tree.built_in_call(expression)) {
                    (Some((callee, _)), _) => self.call(flow, expression, callee, arguments, &values),
                    (_, Some((name, _))) => self.built_in(flow, expression, name, arguments, &values),
                    _ => self.graph.add(Role::Plain, &[&[flow], &values[..]].concat()),
                }
            }
        }
    }

    /// The control flow that a condition chooses.
    pub(super) fn condition(&mut self, flow: Node, condition: ExprId) -> Node {
        let value = self.value(flow, condition);
        self.graph.add(Role::Condition(condition), &[value])
    }

    /// A store to a part of a variable leaves the rest as it was.
    pub(super) fn store(&mut self, view: View, value: Node) {
        if let Some(&slot) = self.slots.get(&view.root) {
            self.state[slot] = if view.is_whole { value } else { self.graph.join(value, self.state[slot]) };
        }
    }

    fn built_in(&mut self, flow: Node, call: ExprId, name: &str, arguments: &[ExprId], values: &[Node]) -> Node {
        let applies =
            |rule: Rule| rule.scope() == self.scope && rule.is_error_at(self.tree, self.tree[call].span.start);
        if Rule::of(name).is_some_and(applies) {
            let argument = built_ins::uniform_argument(name).and_then(|position| values.get(position));
            for &node in [&flow].into_iter().chain(argument) {
                self.needs.push(Need { node, call, built_in: call });
            }
        }
        if built_ins::result_varies(self.tree, name, arguments, self.scope) {
            return self.graph.add(Role::Varying(call), &[]);
        }
        self.graph.add(Role::Plain, &[&[flow], values].concat())
    }

    fn call(&mut self, flow: Node, call: ExprId, callee: usize, arguments: &[ExprId], values: &[Node]) -> Node {
        let summary = &self.summaries[callee];
        let mut contents = values.to_vec();
        for (contents, &argument) in contents.iter_mut().zip(arguments) {
            if let Some(view) = self.tree.view(argument).filter(|view| view.is_pointer) {
                *contents = self.contents(*contents, view, argument);
            }
        }
        let node_of = |input: Role| match input {
            Role::Parameter(position) => values[position],
            Role::Contents(position) => contents[position],
            Role::Start | Role::Plain | Role::Condition(_) | Role::Varying(_) => flow,
        };
        for &(input, built_in) in &summary.needs {
            self.needs.push(Need { node: node_of(input), call, built_in });
        }
        let made_of = |this: &mut Self, sources: &Sources| {
            let inputs = sources.inputs.iter().map(|&input| node_of(input)).chain([flow]).collect_vec();
            this.graph.add(sources.varying.map_or(Role::Plain, Role::Varying), &inputs)
        };
        for (position, sources) in &summary.outputs {
            if let Some(view) = self.tree.view(arguments[*position]) {
                let left = made_of(self, sources);
                self.store(view, left);
            }
        }
        made_of(self, &summary.result)
    }
}
