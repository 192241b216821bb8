//! The standard's uniformity analysis: all invocations must reach a derivative, a barrier or a subgroup
//! operation together.
//!
//! Each function becomes a graph of what depends on what, callees first. It is a fault if something that must
//! be uniform depends on a value that varies. If it depends on the function's own inputs, the need passes on to
//! the callers.

mod built_ins;
mod expressions;
mod graph;
mod statements;

use rustc_hash::FxHashMap;

use self::built_ins::{Rule, Scope};
use self::graph::{Graph, Node, Role, Sources};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::syntax::{Behavior, ExprId, Fault, Function, Tree, VariableId};

/// What a caller must know of a function.
#[derive(Clone, Default)]
struct Summary {
    /// The inputs that must be uniform, each with the call of a built-in function that needs it.
    needs: Vec<(Role, ExprId)>,
    result: Sources,
    /// What is left behind each pointer to a function's variable, by the parameter's position.
    outputs: Vec<(usize, Sources)>,
}

/// A node that must be uniform, because of a call in this function that is or leads to `built_in`.
struct Need {
    node: Node,
    call: ExprId,
    built_in: ExprId,
}

/// The value that each variable in scope has at one point.
type State = Vec<Node>;

/// The states in which control jumps out of the innermost loop or switch.
#[derive(Default)]
struct Jumps {
    breaks: Vec<State>,
    continues: Vec<State>,
}

struct Analysis<'a> {
    tree: &'a Tree,
    scope: Scope,
    summaries: &'a [Summary],
    graph: Graph,
    /// The values of parameters and `let`s.
    values: FxHashMap<VariableId, Node>,
    /// The place in the state of each `var`, and of what each pointer parameter leads to in a function's memory.
    slots: FxHashMap<VariableId, usize>,
    /// The parameters of an entry point that differ between invocations.
    varying_inputs: Vec<VariableId>,
    state: State,
    jumps: Jumps,
    needs: Vec<Need>,
    result: Node,
    /// For the first slots of the state, the parameter's position and what it holds on return.
    outputs: Vec<(usize, Node)>,
}

pub(super) fn check(tree: &Tree) -> Result<(), Fault> {
    let mut scopes = Vec::new();
    for expression in tree.expressions() {
        if let Some(rule) = tree.built_in_call(expression).and_then(|(name, _)| Rule::of(name))
            && !scopes.contains(&rule.scope())
        {
            scopes.push(rule.scope());
        }
    }
    for scope in scopes {
        let mut summaries = vec![Summary::default(); tree.functions.len()];
        for position in tree.call_order() {
            summaries[position] = analyze(tree, &tree.functions[position], scope, &summaries)?;
        }
    }
    Ok(())
}

fn analyze(tree: &Tree, function: &Function, scope: Scope, summaries: &[Summary]) -> Result<Summary, Fault> {
    let mut graph = Graph::default();
    let (start, result) = (graph.add(Role::Start, &[]), graph.add(Role::Plain, &[]));
    let mut analysis = Analysis {
        tree,
        scope,
        summaries,
        graph,
        values: FxHashMap::default(),
        slots: FxHashMap::default(),
        varying_inputs: Vec::new(),
        state: State::new(),
        jumps: Jumps::default(),
        needs: Vec::new(),
        result,
        outputs: Vec::new(),
    };
    analysis.parameters(function);
    analysis.block(start, &function.body);
    if function.body.behavior.has_any(Behavior::NEXT) {
        analysis.leave();
    }
    analysis.summarize()
}

impl Analysis<'_> {
    fn parameters(&mut self, function: &Function) {
        let stage = self.tree.stage(function);
        for (position, &parameter) in function.parameters.iter().enumerate() {
            self.values.insert(parameter, self.graph.add(Role::Parameter(position), &[]));
            if stage.is_some_and(|stage| !built_ins::is_uniform_input(self.tree, parameter, stage, self.scope)) {
                self.varying_inputs.push(parameter);
            }
            if matches!(self.tree.address_space(parameter), Some(("function", _))) {
                let contents = self.graph.add(Role::Contents(position), &[]);
                self.declare(parameter, contents);
                self.outputs.push((position, self.graph.add(Role::Plain, &[])));
            }
        }
    }

    fn declare(&mut self, variable: VariableId, value: Node) {
        self.slots.insert(variable, self.state.len());
        self.state.push(value);
    }

    fn summarize(self) -> Result<Summary, Fault> {
        let all_sources = |node: Node| self.graph.sources(node, &mut self.graph.nothing_visited());
        let mut summary = Summary {
            needs: Vec::new(),
            result: all_sources(self.result),
            outputs: self.outputs.iter().map(|&(position, node)| (position, all_sources(node))).collect_vec(),
        };
        let mut visited = self.graph.nothing_visited();
        for need in &self.needs {
            let sources = self.graph.sources(need.node, &mut visited);
            if let Some(varying) = sources.varying {
                return Err(explain(self.tree, need, varying, sources.condition));
            }
            summary.needs.extend(sources.inputs.into_iter().map(|input| (input, need.built_in)));
        }
        Ok(summary)
    }
}

fn explain(tree: &Tree, need: &Need, varying: ExprId, condition: Option<ExprId>) -> Fault {
    let start = |expression: ExprId| tree[expression].span.start;
    let name = tree.built_in_call(need.built_in).map_or("", |(name, _)| name);
    let message = match (condition, need.call == need.built_in) {
        (None, true) => format!("the argument of `{name}` must be the same for all invocations"),
        _ => format!("`{name}` must be called in uniform control flow"),
    };
    let mut fault = Fault::new(start(need.built_in), message);
    if need.call != need.built_in {
        fault = fault.and_at(start(need.call), "it is reached through this call");
    }
    let varies = "this value can differ between invocations";
    fault = match condition {
        Some(condition) if tree[condition].span.contains(start(varying)) => {
            fault.and_at(start(varying), format!("{varies}, and decides which of them get there"))
        }
        Some(condition) => {
            fault.and_at(start(condition), "this condition decides which get there").and_at(start(varying), varies)
        }
        None => fault.and_at(start(varying), varies),
    };
    fault.help(Rule::of(name).map_or("", |rule| rule.way_out(name)))
}

/// Whether a built-in function works together with other invocations.
pub(in crate::compiler::read::wgsl) fn needs_uniform_flow(function: &str) -> bool {
    Rule::of(function).is_some()
}
