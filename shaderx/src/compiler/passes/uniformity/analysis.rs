//! Finds which conditions decide whether a barrier is reached, and how uniform each is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use crate::compiler::ir::{
    BuiltIn, Case, Function, Id, Inst, Line, Module, NONE, Node, Op, Producers, StorageClass, Type,
};

#[derive(Default)]
pub(super) struct Findings {
    /// The labels of the blocks whose condition is to be proven.
    pub to_prove: FxHashSet<Id>,
    /// Those at which invocations part on their way to a barrier.
    pub partings: FxHashSet<Id>,
    pub divergent_barrier: Option<Line>,
    /// The functions that have a barrier, or call one that has.
    with_barriers: FxHashSet<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Uniform,
    /// The same in all invocations, which WGSL cannot tell.
    Unproven,
    Divergent,
}

/// Which jumps can make an invocation miss a barrier.
#[derive(Clone, Copy)]
struct Stakes {
    in_function: bool,
    in_loop: bool,
    in_switch: bool,
}

struct Analysis<'m> {
    module: &'m Module,
    producers: Producers<'m>,
    params: FxHashMap<Id, &'m [Id]>,
    /// Of each value, of each variable's contents, of a loop's control flow by its label, and of a
    /// function's result by its id.
    levels: Vec<Level>,
    /// The control flow in which each function is called.
    callers: FxHashMap<Id, Level>,
    changed: bool,
    findings: Findings,
}

pub(super) fn analyze(module: &Module) -> Result<Findings> {
    let mut analysis = Analysis {
        module,
        producers: module.producers(),
        params: module.functions.iter().map(|function| (function.id, &function.params[..])).collect(),
        levels: vec![Level::Uniform; module.bound()],
        callers: FxHashMap::default(),
        changed: true,
        findings: Findings::default(),
    };
    for &id in &module.globals {
        let global = module.global(id);
        analysis.levels[id as usize] = match (global.class, global.io.built_in) {
            (_, Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups))
            | (StorageClass::Uniform | StorageClass::PushConstant, _) => Level::Uniform,
            (_, Some(BuiltIn::SubgroupSize | BuiltIn::NumSubgroups)) => Level::Unproven,
            (StorageClass::Input, _) => Level::Divergent,
            _ => Level::Unproven,
        };
    }
    let trees = module.functions.iter().map(|function| module.statements(function)).collect::<Result<Vec<_>>>()?;
    for (function, tree) in module.functions.iter().zip(&trees) {
        if analysis.findings.has_barrier(function, tree) {
            analysis.findings.with_barriers.insert(function.id);
        }
    }
    while std::mem::take(&mut analysis.changed) {
        analysis.findings.to_prove.clear();
        for (function, tree) in module.functions.iter().zip(&trees).rev() {
            let stakes = Stakes {
                in_function: analysis.findings.with_barriers.contains(&function.id),
                in_loop: false,
                in_switch: false,
            };
            analysis.walk(function, tree, *analysis.callers.get(&function.id).unwrap_or(&Level::Uniform), stakes);
        }
    }
    Ok(analysis.findings)
}

impl Findings {
    pub fn has_barrier(&self, function: &Function, nodes: &[Node]) -> bool {
        let is_barrier = |inst: &Inst| {
            inst.op == Op::ControlBarrier || inst.op == Op::FunctionCall && self.with_barriers.contains(&inst.args[0])
        };
        nodes.iter().any(|node| match node {
            Node::Block(block) => function.blocks[*block].insts.iter().any(is_barrier),
            _ => node.children().into_iter().any(|inner| self.has_barrier(function, inner)),
        })
    }
}

impl Analysis<'_> {
    fn raise(&mut self, id: Id, level: Level) {
        self.changed |= level > self.levels[id as usize];
        self.levels[id as usize] = level.max(self.levels[id as usize]);
    }

    /// Whether the way taken through a statement decides which barriers are reached.
    fn matters(&self, function: &Function, node: &Node, stakes: Stakes) -> bool {
        let node = std::slice::from_ref(node);
        let is_at_stake = |jump: &Node| match jump {
            Node::Exit(_) => stakes.in_function,
            Node::BreakSwitch => stakes.in_switch,
            _ => stakes.in_loop,
        };
        self.findings.has_barrier(function, node) || Node::escapes(node, &is_at_stake)
    }

    /// Returns the level of the control flow after the statements, and at any jump out of them.
    fn walk(&mut self, function: &Function, nodes: &[Node], mut flow: Level, stakes: Stakes) -> Level {
        for node in nodes {
            let inside = match *node {
                Node::Block(block) => {
                    function.blocks[block].body().iter().for_each(|inst| self.step(inst, flow));
                    continue;
                }
                Node::Exit(block) => {
                    let result =
                        function.blocks[block].terminator().args.first().map(|&value| self.levels[value as usize]);
                    self.raise(function.id, flow.max(result.unwrap_or(flow)));
                    continue;
                }
                Node::If { block, .. } | Node::Switch { block, .. } => self.branch(function, node, block, flow, stakes),
                Node::Loop { block, ref body, ref continuing } => {
                    let (label, stakes) = (
                        function.blocks[block].label,
                        Stakes { in_loop: self.matters(function, node, stakes), ..stakes },
                    );
                    let after_body = self.walk(function, body, flow.max(self.levels[label as usize]), stakes);
                    let at_end = self.walk(function, continuing, after_body, stakes);
                    self.raise(label, at_end);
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

    fn branch(&mut self, function: &Function, node: &Node, block: usize, flow: Level, mut stakes: Stakes) -> Level {
        let block = &function.blocks[block];
        let mut inner = flow.max(self.levels[block.terminator().args[0] as usize]);
        let matters = self.matters(function, node, stakes);
        if matters && inner == Level::Unproven && flow == Level::Uniform {
            self.findings.to_prove.insert(block.label);
            inner = Level::Uniform;
        }
        if matters && inner == Level::Divergent && flow == Level::Uniform {
            self.findings.partings.insert(block.label);
        }
        let Node::Switch { chains, .. } = node else {
            return node
                .children()
                .into_iter()
                .map(|arm| self.walk(function, arm, inner, stakes))
                .max()
                .unwrap_or(inner);
        };
        stakes.in_switch = matters;
        let through =
            |chain: &Vec<Case>| chain.iter().fold(inner, |flow, case| self.walk(function, &case.body, flow, stakes));
        chains.iter().map(through).max().unwrap_or(inner)
    }

    fn step(&mut self, inst: &Inst, flow: Level) {
        let level = inst.args.iter().map(|&arg| self.levels[arg as usize]).fold(flow, Level::max);
        match inst.op {
            Op::ControlBarrier if flow != Level::Uniform => {
                self.findings.divergent_barrier = self.findings.divergent_barrier.or(Some(inst.line))
            }
            // Shared memory holds one value for all, whoever stored it.
            Op::Store
                if matches!(
                    self.module.class_of(inst.args[0]),
                    Some(StorageClass::Function | StorageClass::Private)
                ) =>
            {
                self.raise(self.producers.path(inst.args[0]).0, level);
            }
            Op::FunctionCall => {
                let callers = self.callers.entry(inst.args[0]).or_insert(Level::Uniform);
                self.changed |= flow > *callers;
                *callers = flow.max(*callers);
                for (&arg, &param) in inst.args[1..].iter().zip(self.params[&inst.args[0]]) {
                    self.raise(param, self.levels[arg as usize]);
                    if matches!(self.module.kind(arg), Type::Pointer(..)) {
                        self.raise(arg, self.levels[param as usize]);
                    }
                }
                self.raise(inst.id, level);
            }
            _ if inst.id == NONE => {}
            _ if inst.is_atomic() && inst.op != Op::AtomicLoad || inst.is_subgroup() => {
                self.raise(inst.id, Level::Divergent)
            }
            _ => self.raise(inst.id, level),
        }
    }
}
