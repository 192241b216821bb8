//! What depends on what, in one function.

use std::collections::VecDeque;

use crate::compiler::read::wgsl::syntax::ExprId;

/// A point in the control flow, or a value. It is uniform if all that it depends on is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// The control flow at the start of the function.
    Start,
    /// The value of the parameter at this position.
    Parameter(usize),
    /// What that parameter points to, if it is a pointer to a function's variable.
    Contents(usize),
    /// The control flow that this condition chooses.
    Condition(ExprId),
    /// The value of this expression, which may differ between invocations.
    Varying(ExprId),
}

#[derive(Default)]
pub(super) struct Graph {
    roles: Vec<Role>,
    edges: Vec<Vec<Node>>,
}

/// What some nodes depend on in the end.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources {
    /// The start, and the parameters and their contents.
    pub inputs: Vec<Role>,
    /// The nearest value that varies.
    pub varying: Option<ExprId>,
    /// The first condition on the way to that value.
    pub condition: Option<ExprId>,
}

impl Graph {
    pub fn add(&mut self, role: Role, dependencies: &[Node]) -> Node {
        self.roles.push(role);
        self.edges.push(dependencies.to_vec());
        Node(self.roles.len() - 1)
    }

    /// A node that is uniform if both are.
    pub fn join(&mut self, first: Node, second: Node) -> Node {
        if first == second { first } else { self.add(Role::Plain, &[first, second]) }
    }

    pub fn connect(&mut self, node: Node, dependency: Node) {
        self.edges[node.0].push(dependency);
    }

    pub fn nothing_visited(&self) -> Vec<bool> {
        vec![false; self.roles.len()]
    }

    /// Leaves out the nodes that are `visited`, and marks those that it reaches.
    pub fn sources(&self, start: Node, visited: &mut [bool]) -> Sources {
        let mut sources = Sources::default();
        let mut waiting = VecDeque::from([(start, None)]);
        while let Some((node, mut condition)) = waiting.pop_front() {
            if std::mem::replace(&mut visited[node.0], true) {
                continue;
            }
            match self.roles[node.0] {
                Role::Plain => {}
                input @ (Role::Start | Role::Parameter(_) | Role::Contents(_)) => sources.inputs.push(input),
                Role::Condition(own) => condition = condition.or(Some(own)),
                Role::Varying(value) if sources.varying.is_none() => {
                    (sources.varying, sources.condition) = (Some(value), condition);
                }
                Role::Varying(_) => {}
            }
            waiting.extend(self.edges[node.0].iter().map(|&dependency| (dependency, condition)));
        }
        sources
    }
}
