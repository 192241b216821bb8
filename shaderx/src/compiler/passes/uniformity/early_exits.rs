//! Lets an invocation that returns before a barrier go on idly, as WGSL wants all to reach it.
//!
//! An idle invocation changes no shared memory, takes no part in subgroup operations, and leaves
//! each loop that has no barrier. Once all are idle, they return together.

use rspirv::spirv::{MemorySemantics, Scope};
use rustc_hash::FxHashMap;

use super::Result;
use super::analysis::Findings;
use crate::compiler::ir::{
    Block, Builder, Function, Global, Id, Inst, Module, NONE, Node, Op, Qualifier, Rewrite, StorageClass,
};
use crate::compiler::passes::barriers;
use crate::layout::Scalar;

/// Conditional branches by their two targets, each with the condition's value that leads out.
type Exits = FxHashMap<[Id; 2], bool>;

pub(super) struct Idlers {
    is_idle: Id,
    /// How many of the workgroup's invocations are.
    count: Id,
}

impl Idlers {
    /// Makes all the code safe to run idly. `None` if that is of no use, or a loop might not end.
    pub fn allow(module: &mut Module, findings: &Findings) -> Result<Option<Self>> {
        let mut loop_exits = Exits::default();
        for function in &module.functions {
            if find_loop_exits(function, &module.statements(function)?, findings, &mut loop_exits).is_none() {
                return Ok(None);
            }
        }
        if early_exits(module, findings).is_empty() {
            return Ok(None);
        }
        let (boolean, uint) = (module.scalar(Scalar::Bool), module.scalar(Scalar::U32));
        let is_idle = module.add_global(Some("has_returned".into()), Global::new(StorageClass::Private, boolean));
        let count = Global { qualifier: Qualifier::Atomic, ..Global::new(StorageClass::Workgroup, uint) };
        let count = module.add_global(Some("returned_count".into()), count);
        module.rewrite(|b, inst| {
            if inst.is_subgroup() || inst.writes() && !is_own_memory(b, inst.args[0]) {
                return Ok(unless(b, is_idle, inst));
            }
            change_exit(b, inst, &loop_exits, |b, condition, leaves_if| {
                let is_idle = b.load(is_idle);
                let other = not_unless(b, leaves_if, is_idle);
                b.binary(if leaves_if { Op::LogicalOr } else { Op::LogicalAnd }, condition, other)
            });
            Ok(Rewrite::Keep)
        })?;
        Ok(Some(Self { is_idle, count }))
    }

    /// Makes those who take an early exit idle instead. Returns whether there was one.
    pub fn hold_back(&self, module: &mut Module, findings: &Findings) -> Result<bool> {
        let exits = early_exits(module, findings);
        module.rewrite(|b, inst| {
            change_exit(b, inst, &exits, |b, condition, leaves_if| {
                let leaves = not_unless(b, leaves_if, condition);
                let all_have_left = self.have_all_left(b, leaves);
                not_unless(b, leaves_if, all_have_left)
            });
            Ok(Rewrite::Keep)
        })?;
        Ok(!exits.is_empty())
    }

    fn have_all_left(&self, b: &mut Builder<'_>, leaves: Id) -> Id {
        let (uint, was_idle) = (b.scalar(Scalar::U32), b.load(self.is_idle));
        let [scope, relaxed, one] = [Scope::Workgroup as u32, MemorySemantics::empty().bits(), 1].map(|it| b.uint(it));
        let was_busy = not(b, was_idle);
        let leaves_now = b.binary(Op::LogicalAnd, leaves, was_busy);
        b.when(leaves_now, |b| {
            b.store(self.is_idle, leaves_now);
            b.op(Op::AtomicIAdd, uint, &[self.count, scope, relaxed, one]);
        });
        barriers::wait_for_workgroup(b);
        let count = b.op(Op::AtomicLoad, uint, &[self.count, scope, relaxed]);
        let size = b.entry_points.iter().find(|entry| entry.function == b.function.id).and_then(|it| it.workgroup_size);
        let all = barriers::invocations(b, size.expect("an early exit is in a kernel"));
        b.compare(Op::IEqual, count, all)
    }
}

fn not(b: &mut Builder<'_>, value: Id) -> Id {
    b.op(Op::LogicalNot, b.type_of(value), &[value])
}

fn not_unless(b: &mut Builder<'_>, keeps: bool, value: Id) -> Id {
    if keeps { value } else { not(b, value) }
}

fn is_own_memory(module: &Module, pointer: Id) -> bool {
    matches!(module.class_of(pointer), Some(StorageClass::Function | StorageClass::Private))
}

/// Runs `inst` only if the variable `flag` is false.
fn unless(b: &mut Builder<'_>, flag: Id, inst: &Inst) -> Rewrite {
    let (result, flag) = ((inst.id != NONE).then(|| b.variable(inst.ty)), b.load(flag));
    let runs = not(b, flag);
    b.when(runs, |b| {
        let value = b.emit(inst.op, inst.ty, inst.args.clone(), inst.literals.clone());
        result.into_iter().for_each(|result| b.store(result, value));
    });
    result.map_or(Rewrite::Remove, |result| Rewrite::Replace(b.load(result)))
}

/// If `branch` is one of `exits`, gives it what `change` makes of its condition and of the value that leads out.
fn change_exit(
    b: &mut Builder<'_>,
    branch: &mut Inst,
    exits: &Exits,
    change: impl FnOnce(&mut Builder<'_>, Id, bool) -> Id,
) {
    let (Op::BranchConditional, [condition, first, second]) = (branch.op, &mut branch.args[..]) else { return };
    let Some(&leaves_if) = exits.get(&[*first, *second]) else { return };
    *condition = b.before_merge(|b| change(b, *condition, leaves_if));
}

/// The partings in kernels of which one way returns and does nothing else.
fn early_exits(module: &Module, findings: &Findings) -> Exits {
    let mut exits = Exits::default();
    for function in module.functions.iter().filter(|it| module.entry_points.iter().any(|entry| entry.function == it.id))
    {
        let blocks: FxHashMap<Id, _> = function.blocks.iter().map(|block| (block.label, block)).collect();
        for block in function.blocks.iter().filter(|block| findings.partings.contains(&block.label)) {
            if let (Op::BranchConditional, &[_, first, second]) = (block.terminator().op, &block.terminator().args[..])
            {
                let leaves_if = [(true, first), (false, second)]
                    .into_iter()
                    .find(|&(_, label)| only_returns(module, &blocks, &function.variables, label));
                exits.extend(leaves_if.map(|(value, _)| ([first, second], value)));
            }
        }
    }
    exits
}

/// Optimisers make an early return a row of jumps that test a flag, so this follows what is stored in variables.
fn only_returns(module: &Module, blocks: &FxHashMap<Id, &Block>, flags: &[Id], mut label: Id) -> bool {
    let mut known = FxHashMap::default();
    let note = |known: &mut FxHashMap<Id, Id>, inst: &Inst| match (inst.op, &inst.args[..]) {
        // An element or component might be reached through another pointer too.
        (Op::Store, &[variable, value]) if flags.contains(&variable) => {
            _ = known.insert(variable, *known.get(&value).unwrap_or(&value))
        }
        (Op::Load, [variable]) => _ = known.get(variable).copied().map(|value| known.insert(inst.id, value)),
        _ => {}
    };
    let is_harmless = |inst: &Inst| !inst.has_effect() || inst.op == Op::Store && is_own_memory(module, inst.args[0]);
    loop {
        let block = blocks[&label];
        if block.merge().is_some_and(|merge| merge.op == Op::LoopMerge) || !block.body().iter().all(is_harmless) {
            return false;
        }
        block.body().iter().for_each(|inst| note(&mut known, inst));
        let end = block.terminator();
        label = match (end.op, end.args.first().and_then(|condition| module.bits(*known.get(condition)?))) {
            (Op::Branch, _) => end.args[0],
            (Op::BranchConditional, Some(taken)) => end.args[if taken == 0 { 2 } else { 1 }],
            (op, _) => return op == Op::Return,
        };
    }
}

/// For each loop without a barrier, an exit that every round comes by. `None` if one has none.
fn find_loop_exits(function: &Function, nodes: &[Node], findings: &Findings, exits: &mut Exits) -> Option<()> {
    let leaves = |arm: &[Node]| matches!(arm, [Node::Block(_), Node::BreakLoop | Node::Exit(_)]);
    for node in nodes {
        node.children().into_iter().try_for_each(|inner| find_loop_exits(function, inner, findings, exits))?;
        let Node::Loop { block: header, body, continuing } = node else { continue };
        if findings.has_barrier(function, std::slice::from_ref(node)) {
            continue;
        }
        let skips_ahead =
            |node: &Node| Node::escapes(std::slice::from_ref(node), &|jump| matches!(jump, Node::Continue));
        let reached = body.iter().position(skips_ahead).map_or(body.len(), |first| first + 1);
        let after = function.blocks[*header].insts[0].args[0];
        exits.extend([body[..reached].iter().chain(continuing).find_map(|node| {
            let Node::If { block, accept, reject } = node else { return None };
            let targets: [Id; 2] = function.blocks[*block].terminator().successors().try_into().ok()?;
            let way_out =
                [accept, reject].iter().zip(targets).position(|(arm, target)| target == after || leaves(arm))?;
            Some((targets, way_out == 0))
        })?]);
    }
    Some(())
}
