//! Finds which conditions decide whether a barrier is reached, and how uniform each is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use crate::compiler::ir::{
    BlockId, BuiltIn, Function, FunctionId, Id, Inst, Line, Module, Node, Op, Producers, StorageClass, Table, Type,
    ValueId, View,
};

/// Conditional branches by their two targets, each with the condition's value that leads out.
pub(super) type Exits = FxHashMap<[BlockId; 2], bool>;

#[derive(Default)]
pub(super) struct Barriers {
    /// The labels of the blocks whose condition is to be proven.
    pub to_prove: FxHashSet<BlockId>,
    /// The early returns that would keep some invocations from a barrier.
    pub returns_to_defer: Exits,
    pub divergent_barrier: Option<Line>,
    /// The functions that have a barrier, or call one that has.
    with_barriers: FxHashSet<FunctionId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Uniformity {
    Uniform,
    /// The same in all invocations, which the target's own analysis cannot tell.
    Unproven,
    Divergent,
}

/// Which of the constructs around a statement hold a barrier, so that jumping out of them may skip it.
#[derive(Clone, Copy)]
struct Enclosing {
    function_has_barrier: bool,
    loop_matters: bool,
    switch_matters: bool,
}

struct Analysis<'m> {
    module: &'m Module,
    producers: Producers<'m>,
    params: FxHashMap<FunctionId, &'m [ValueId]>,
    /// Of each value, of each variable's contents, of a loop's control flow by its label, and of a
    /// function's result by its id.
    levels: Table<Uniformity>,
    /// The control flow in which each function is called.
    callers: FxHashMap<FunctionId, Uniformity>,
    early_returns: &'m Exits,
    /// The divergent ones since the last barrier.
    recent_returns: Exits,
    changed: bool,
    found: Barriers,
}

/// It takes `early_returns` as deferred already, and so finds all that must be in one go.
pub(super) fn analyze(module: &Module, early_returns: &Exits) -> Result<Barriers> {
    let mut analysis = Analysis {
        module,
        producers: module.producers(),
        params: module.functions.iter().map(|function| (function.id, &function.params[..])).collect(),
        levels: module.table(Uniformity::Uniform),
        callers: FxHashMap::default(),
        early_returns,
        recent_returns: Exits::default(),
        changed: true,
        found: Barriers::default(),
    };
    for &id in &module.globals {
        let global = module.global(id);
        analysis.levels[id] = match (global.class, global.io.built_in) {
            (_, Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups))
            | (StorageClass::Uniform | StorageClass::PushConstant, _) => Uniformity::Uniform,
            (_, Some(BuiltIn::SubgroupSize | BuiltIn::NumSubgroups)) => Uniformity::Unproven,
            (StorageClass::Input, _) => Uniformity::Divergent,
            _ => Uniformity::Unproven,
        };
    }
    let trees = module.functions.iter().map(|function| module.statements(function)).collect::<Result<Vec<_>>>()?;
    for (function, tree) in module.functions.iter().zip(&trees) {
        if analysis.found.has_barrier(function, tree) {
            analysis.found.with_barriers.insert(function.id);
        }
    }
    while std::mem::take(&mut analysis.changed) {
        analysis.found.to_prove.clear();
        for (function, tree) in module.functions.iter().zip(&trees).rev() {
            analysis.recent_returns.clear();
            let enclosing = Enclosing {
                function_has_barrier: analysis.found.with_barriers.contains(&function.id),
                loop_matters: false,
                switch_matters: false,
            };
            analysis.walk(
                function,
                tree,
                *analysis.callers.get(&function.id).unwrap_or(&Uniformity::Uniform),
                enclosing,
            );
        }
    }
    Ok(analysis.found)
}

impl Barriers {
    fn is_barrier(&self, inst: &Inst) -> bool {
        inst.op == Op::ControlBarrier || inst.callee.is_some_and(|callee| self.with_barriers.contains(&callee))
    }

    pub fn has_barrier(&self, function: &Function, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match node {
            Node::Block(block) => function.blocks[*block].insts.iter().any(|inst| self.is_barrier(inst)),
            _ => node.children().into_iter().any(|inner| self.has_barrier(function, inner)),
        })
    }
}

impl Analysis<'_> {
    fn raise(&mut self, id: impl Id, level: Uniformity) {
        self.changed |= level > self.levels[id];
        self.levels[id] = level.max(self.levels[id]);
    }

    /// Whether the way taken through a statement decides which barriers are reached.
    fn matters(&self, function: &Function, node: &Node, enclosing: Enclosing) -> bool {
        let node = std::slice::from_ref(node);
        let may_skip_barrier = |jump: &Node| match jump {
            Node::Exit(_) => enclosing.function_has_barrier,
            Node::BreakSwitch => enclosing.switch_matters,
            _ => enclosing.loop_matters,
        };
        self.found.has_barrier(function, node) || Node::escapes(node, &may_skip_barrier)
    }

    /// Returns the level of the control flow after the statements, and at any jump out of them.
    fn walk(&mut self, function: &Function, nodes: &[Node], mut flow: Uniformity, enclosing: Enclosing) -> Uniformity {
        for node in nodes {
            let inside = match *node {
                Node::Block(block) => {
                    for inst in function.blocks[block].body() {
                        self.step(inst, flow);
                    }
                    continue;
                }
                Node::Exit(block) => {
                    let result = function.blocks[block].terminator().args.first().map(|&value| self.levels[value]);
                    self.raise(function.id, flow.max(result.unwrap_or(flow)));
                    continue;
                }
                Node::If { block, .. } | Node::Switch { block, .. } => {
                    self.branch(function, node, block, flow, enclosing)
                }
                Node::Loop { block, ref body, ref continuing } => {
                    let (label, enclosing) = (
                        function.blocks[block].label,
                        Enclosing { loop_matters: self.matters(function, node, enclosing), ..enclosing },
                    );
                    let after_body = self.walk(function, body, flow.max(self.levels[label]), enclosing);
                    let at_end = self.walk(function, continuing, after_body, enclosing);
                    self.raise(label, at_end);
                    if self.found.has_barrier(function, std::slice::from_ref(node)) {
                        self.found.returns_to_defer.extend(self.recent_returns.drain());
                    }
                    at_end
                }
                _ => continue,
            };
            // Invocations meet again after a statement that none can jump out of.
            if Node::escapes(std::slice::from_ref(node), &|_| true) {
                flow = flow.max(inside);
            }
        }
        flow
    }

    fn branch(
        &mut self,
        function: &Function,
        node: &Node,
        block: usize,
        flow: Uniformity,
        mut enclosing: Enclosing,
    ) -> Uniformity {
        let block = &function.blocks[block];
        let [condition] = block.terminator().operands();
        let mut inner = flow.max(self.levels[condition]);
        let matters = self.matters(function, node, enclosing);
        if matters && inner == Uniformity::Unproven && flow == Uniformity::Uniform {
            self.found.to_prove.insert(block.label);
            inner = Uniformity::Uniform;
        }
        if let (true, Uniformity::Divergent, Uniformity::Uniform) = (matters, inner, flow)
            && let View::BranchIf { accept, reject, .. } = block.terminator().view()
            && let Some(&leaves_if) = self.early_returns.get(&[accept, reject])
        {
            self.recent_returns.insert([accept, reject], leaves_if);
            inner = Uniformity::Uniform;
        }
        let mut after = inner;
        if let Node::Switch { chains, .. } = node {
            enclosing.switch_matters = matters;
            for chain in chains {
                let mut flow = inner;
                for case in chain {
                    flow = self.walk(function, &case.body, flow, enclosing);
                }
                after = after.max(flow);
            }
        } else {
            for arm in node.children() {
                after = after.max(self.walk(function, arm, inner, enclosing));
            }
        }
        after
    }

    fn step(&mut self, inst: &Inst, flow: Uniformity) {
        let level = inst.args.iter().map(|&arg| self.levels[arg]).fold(flow, Uniformity::max);
        if self.found.is_barrier(inst) {
            self.found.returns_to_defer.extend(self.recent_returns.drain());
        }
        match (inst.view(), inst.id) {
            (View::ControlBarrier { .. }, _) if flow != Uniformity::Uniform => {
                self.found.divergent_barrier.get_or_insert(inst.line);
            }
            // Shared memory holds one value for all, whoever stored it.
            (View::Store { pointer, .. }, _) if self.module.is_private_memory(pointer) => {
                self.raise(self.producers.path(pointer).0, level);
            }
            (View::Call { callee, arguments }, Some(result)) => {
                let level = level.max(self.levels[callee]);
                let callers = self.callers.entry(callee).or_insert(Uniformity::Uniform);
                self.changed |= flow > *callers;
                *callers = flow.max(*callers);
                for (&argument, &param) in arguments.iter().zip(self.params[&callee]) {
                    self.raise(param, self.levels[argument]);
                    if matches!(self.module.kind(argument), Type::Pointer(..)) {
                        self.raise(argument, self.levels[param]);
                    }
                }
                self.raise(result, level);
            }
            (_, Some(result)) if inst.writes() || inst.is_subgroup() => self.raise(result, Uniformity::Divergent),
            (_, Some(result)) => self.raise(result, level),
            (_, None) => {}
        }
    }
}
