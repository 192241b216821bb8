//! The uniformity of control flow. Each method takes the flow before a statement, and returns the flow after it.

use super::graph::{Node, Role};
use super::{Analysis, State};
use crate::compiler::read::wgsl::syntax::{Behavior, Block, ExprId, Statement, StatementKind, VariableKind};

impl Analysis<'_> {
    pub(super) fn block(&mut self, flow: Node, block: &Block) -> Node {
        let in_scope = self.state.len();
        let flow = self.statements(flow, block);
        self.state.truncate(in_scope);
        flow
    }

    /// What the block declares stays in scope. Statements that cannot be reached do not count.
    fn statements(&mut self, mut flow: Node, block: &Block) -> Node {
        for statement in &block.statements {
            flow = self.statement(flow, statement);
            if !statement.behavior.has_any(Behavior::NEXT) {
                break;
            }
        }
        flow
    }

    fn statement(&mut self, flow: Node, statement: &Statement) -> Node {
        match statement.kind {
            StatementKind::Block(ref block) => return self.block(flow, block),
            StatementKind::Declare(variable) => {
                let value = self.tree[variable].value.map_or(flow, |value| self.value(flow, value));
                match self.tree[variable].kind {
                    VariableKind::Var => self.declare(variable, value),
                    _ => _ = self.values.insert(variable, value),
                }
            }
            StatementKind::Assign { target, operator, value } => {
                let kept = if operator.is_some() { self.value(flow, target) } else { self.without_load(flow, target) };
                let value = value.map_or(flow, |value| self.value(flow, value));
                let stored = self.graph.join(kept, value);
                if let Some(view) = self.tree.view(target) {
                    self.store(view, stored);
                }
            }
            StatementKind::Evaluate(expression) => _ = self.value(flow, expression),
            StatementKind::If { condition, ref accept, ref reject } => {
                let (end, exits) = self.branches(flow, condition, [accept, reject]);
                self.merge(exits, self.state.len());
                return if statement.behavior == Behavior::NEXT { flow } else { end };
            }
            StatementKind::Switch { selector, ref cases } => {
                let outer = std::mem::take(&mut self.jumps.breaks);
                let (end, mut exits) = self.branches(flow, selector, cases);
                exits.extend(std::mem::replace(&mut self.jumps.breaks, outer));
                self.merge(exits, self.state.len());
                return if statement.behavior == Behavior::NEXT { flow } else { end };
            }
            StatementKind::Loop { ref start, condition, ref body, ref continuing } => {
                let in_scope = self.state.len();
                self.statements(flow, start);
                let end = self.repeat(flow, condition, body, continuing);
                self.state.truncate(in_scope);
                return if statement.behavior.has_any(Behavior::RETURN) { end } else { flow };
            }
            StatementKind::Break => self.jumps.breaks.push(self.state.clone()),
            StatementKind::BreakIf(condition) => return self.break_on(flow, condition),
            StatementKind::Continue => self.jumps.continues.push(self.state.clone()),
            StatementKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(flow, value);
                    self.graph.connect(self.result, value);
                }
                self.leave();
            }
            // A discarded invocation goes on as a helper.
            StatementKind::Discard | StatementKind::ConstAssert => {}
        }
        flow
    }

    pub(super) fn leave(&mut self) {
        for (&(_, output), &value) in self.outputs.iter().zip(&self.state) {
            self.graph.connect(output, value);
        }
    }

    fn break_on(&mut self, flow: Node, condition: ExprId) -> Node {
        let chosen = self.condition(flow, condition);
        self.jumps.breaks.push(self.state.clone());
        chosen
    }

    /// Returns the flow at the ends of the branches, and the states of those that go on.
    fn branches<'b>(
        &mut self,
        flow: Node,
        condition: ExprId,
        branches: impl IntoIterator<Item = &'b Block>,
    ) -> (Node, Vec<State>) {
        let chosen = self.condition(flow, condition);
        let (end, before, mut exits) = (self.graph.add(Role::Plain, &[]), self.state.clone(), Vec::new());
        for branch in branches {
            let branch_end = self.block(chosen, branch);
            self.graph.connect(end, branch_end);
            let after = std::mem::replace(&mut self.state, before.clone());
            if branch.behavior.has_any(Behavior::NEXT) {
                exits.push(after);
            }
        }
        (end, exits)
    }

    /// Gives each of the first `len` variables the values that it has in any of `states`.
    fn merge(&mut self, states: Vec<State>, len: usize) {
        for slot in 0..len {
            let mut values = states.iter().filter_map(|state| state.get(slot).copied());
            if let Some(first) = values.next() {
                self.state[slot] = values.fold(first, |joined, value| self.graph.join(joined, value));
            }
        }
    }

    /// Returns the flow at the end of a round.
    fn repeat(&mut self, before: Node, condition: Option<ExprId>, body: &Block, continuing: &Block) -> Node {
        let outer = std::mem::take(&mut self.jumps);
        // At the start of a round, the flow and each variable also depend on the round before.
        let round = self.graph.add(Role::Plain, &[before]);
        for value in &mut self.state {
            *value = self.graph.add(Role::Plain, &[*value]);
        }
        let at_start = self.state.clone();
        let mut flow = condition.map_or(round, |condition| self.break_on(round, condition));
        flow = self.statements(flow, body);
        if body.behavior.has_any(Behavior::NEXT | Behavior::CONTINUE) {
            let mut arrivals = std::mem::take(&mut self.jumps.continues);
            if body.behavior.has_any(Behavior::NEXT) {
                arrivals.push(self.state.clone());
            }
            self.merge(arrivals, self.state.len());
            flow = self.block(flow, continuing);
            self.graph.connect(round, flow);
            for (&start, &end) in at_start.iter().zip(&self.state) {
                self.graph.connect(start, end);
            }
        } else if condition.is_some() {
            // Chrome takes it that a `for` or `while` goes round, even if its body never lets it.
            self.graph.connect(round, flow);
        }
        let breaks = std::mem::replace(&mut self.jumps, outer).breaks;
        self.merge(breaks, at_start.len());
        flow
    }
}
