//! Makes WGSL's analysis accept the control flow around barriers, or refuses what truly diverges.
//!
//! WGSL wants proof that all invocations reach a barrier, and distrusts every value from writable
//! memory. A condition that is the same for all but unproven is passed through
//! `workgroupUniformLoad`, which changes no value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Result};
use crate::compiler::spirv::{
    Builder, BuiltIn, Case, Function, Global, Id, Inst, Io, Line, Module, NONE, Node, Op, Producers, Qualifier,
    Rewrite, StorageClass, Type,
};
use crate::layout::Scalar;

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
    with_barriers: FxHashSet<Id>,
    /// Of each value, of each variable's contents, of a loop's control flow by its label, and of a
    /// function's result by its id.
    levels: Vec<Level>,
    /// The control flow in which each function is called.
    callers: FxHashMap<Id, Level>,
    changed: bool,
    /// The labels of the blocks whose condition is to be proven.
    to_prove: FxHashSet<Id>,
    divergent_barrier: Option<Line>,
}

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if !context.is_wgsl() || module.find(|inst| matches!(inst.op, Op::ControlBarrier)).is_none() {
        return Ok(());
    }
    let (to_prove, divergent_barrier) = analyze(module)?;
    if let Some(line) = divergent_barrier {
        let help =
            "let every invocation reach it: guard the work with `if` instead of returning early or skipping ahead";
        return context.refuse(module, line, "a barrier in control flow that can differ between invocations", help);
    }
    if to_prove.is_empty() {
        return Ok(());
    }
    let prover = add_prover(module);
    module.rewrite(|b, inst| {
        if matches!(inst.op, Op::BranchConditional | Op::Switch)
            && b.function.blocks.last().is_some_and(|block| to_prove.contains(&block.label))
        {
            let merge = b.take_merge();
            inst.args[0] = prove(b, prover, inst.args[0]);
            merge.into_iter().for_each(|merge| b.push(merge));
        }
        Ok(Rewrite::Keep)
    })
}

fn add_prover(module: &mut Module) -> Id {
    let uint = module.scalar(Scalar::U32);
    let io = Io { built_in: Some(BuiltIn::LocalInvocationIndex), ..Io::default() };
    let known = module.globals.iter().copied().find(|&id| module.global(id).io == io);
    let index = known.unwrap_or_else(|| {
        module.add_global(Some("local_index".into()), Global { io, ..Global::new(StorageClass::Input, uint) })
    });
    for kernel in module
        .entry_points
        .iter_mut()
        .filter(|entry| entry.workgroup_size.is_some() && !entry.interface.contains(&index))
    {
        kernel.interface.push(index);
    }
    let shared = Global { qualifier: Qualifier::Broadcast, ..Global::new(StorageClass::Workgroup, uint) };
    let shared = module.add_global(Some("shared_condition".into()), shared);
    module.add_function("as_uniform", &[("value", uint)], uint, |b, params| {
        let index = b.load(index);
        let is_first = b.compare_with(Op::IEqual, index, 0);
        b.when(is_first, |b| b.store(shared, params[0]));
        b.load(shared)
    })
}

fn prove(b: &mut Builder<'_>, prover: Id, value: Id) -> Id {
    let (scalar, uint) = (b.shape(value).0, b.scalar(Scalar::U32));
    let (one, zero) = (b.uint(1), b.uint(0));
    let word = if scalar == Scalar::Bool { b.select(value, one, zero) } else { b.bitcast(value, Scalar::U32) };
    let proven = b.op(Op::FunctionCall, uint, &[prover, word]);
    if scalar == Scalar::Bool { b.compare(Op::INotEqual, proven, zero) } else { b.bitcast(proven, scalar) }
}

fn analyze(module: &Module) -> Result<(FxHashSet<Id>, Option<Line>)> {
    let mut analysis = Analysis {
        module,
        producers: module.producers(),
        params: module.functions.iter().map(|function| (function.id, &function.params[..])).collect(),
        with_barriers: FxHashSet::default(),
        levels: vec![Level::Uniform; module.bound()],
        callers: FxHashMap::default(),
        changed: true,
        to_prove: FxHashSet::default(),
        divergent_barrier: None,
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
        if analysis.has_barrier(function, tree) {
            analysis.with_barriers.insert(function.id);
        }
    }
    while std::mem::take(&mut analysis.changed) {
        analysis.to_prove.clear();
        for (function, tree) in module.functions.iter().zip(&trees).rev() {
            let stakes =
                Stakes { in_function: analysis.with_barriers.contains(&function.id), in_loop: false, in_switch: false };
            analysis.walk(function, tree, *analysis.callers.get(&function.id).unwrap_or(&Level::Uniform), stakes);
        }
    }
    Ok((analysis.to_prove, analysis.divergent_barrier))
}

impl Analysis<'_> {
    fn raise(&mut self, id: Id, level: Level) {
        self.changed |= level > self.levels[id as usize];
        self.levels[id as usize] = level.max(self.levels[id as usize]);
    }

    fn has_barrier(&self, function: &Function, nodes: &[Node]) -> bool {
        let is_barrier = |inst: &Inst| {
            inst.op == Op::ControlBarrier || inst.op == Op::FunctionCall && self.with_barriers.contains(&inst.args[0])
        };
        nodes.iter().any(|node| match node {
            Node::Block(block) => function.blocks[*block].insts.iter().any(is_barrier),
            _ => node.children().into_iter().any(|inner| self.has_barrier(function, inner)),
        })
    }

    /// Whether the way taken through a statement decides which barriers are reached.
    fn matters(&self, function: &Function, node: &Node, stakes: Stakes) -> bool {
        let node = std::slice::from_ref(node);
        let is_at_stake = |jump: &Node| match jump {
            Node::Exit(_) => stakes.in_function,
            Node::BreakSwitch => stakes.in_switch,
            _ => stakes.in_loop,
        };
        self.has_barrier(function, node) || Node::escapes(node, &is_at_stake)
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
            self.to_prove.insert(block.label);
            inner = Level::Uniform;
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
                self.divergent_barrier = self.divergent_barrier.or(Some(inst.line))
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
