//! Keeps data that passes between invocations without a barrier, by coherent memory, fences and relaxed atomics.
//!
//! ```text
//! before: data = 42;   atomicStore(ready, 1, release);           while (volatile_flag == 0) {}
//! after:  data = 42;   fence();   atomicStore(ready, 1);         while (atomicLoad(volatile_flag) == 0) {}
//! ```
//!
//! Few devices have those fences, so a module that exchanges nothing in this way gets none. Afterwards
//! `coherence` marks the resources and addresses that must be coherent for the whole device, and the
//! fences that must stay.

use rspirv::spirv::{MemorySemantics, Scope};
use rustc_hash::FxHashSet;

use super::memory_order::{self, has_semantics, is_device_fence, reaches_other_workgroups, releases};
use super::{Context, Result};
use crate::compiler::ir::{Builder, Coherence, Inst, Module, Op, Rewrite, StorageClass, Table, Type, ValueId, View};
use crate::compiler::model::ResourceKind;
use crate::layout::Scalar;

const ACQUIRES: MemorySemantics =
    MemorySemantics::ACQUIRE.union(MemorySemantics::ACQUIRE_RELEASE).union(MemorySemantics::SEQUENTIALLY_CONSISTENT);

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let has_marks = module.globals.iter().any(|&id| module.global(id).coherence != Coherence::None)
        || module.find(|inst| inst.coherence != Coherence::None).is_some();
    let found = memory_order::find(module)?;
    if found.first.is_some() || found.has_look_alike || may_exchange_by_address(module) {
        let leaves_workgroup = has_marks || module.find(|inst| orders_the_device(module, inst)).is_some();
        let is_used = module.used_values();
        module.rewrite(|b, inst| Ok(order(b, inst, &found.polled, &is_used)))?;
        return mark(module, context, if leaves_workgroup { Coherence::Coherent } else { Coherence::None });
    }
    if !has_marks {
        return Ok(());
    }
    // An atomic is never left out, and every workgroup sees it.
    module.rewrite(|b, inst| {
        let is_in_workgroup = inst.pointer().and_then(|it| b.class_of(it)) == Some(StorageClass::Workgroup);
        Ok(match coherence(b, inst) {
            Coherence::None => Rewrite::Keep,
            Coherence::Coherent if is_in_workgroup => Rewrite::Keep,
            Coherence::Coherent | Coherence::Volatile => as_atomic(b, inst).unwrap_or(Rewrite::Keep),
        })
    })?;
    mark(module, context, Coherence::None)
}

/// Gives `coherence` to all device memory that data may pass through, and takes it from the rest.
fn mark(module: &mut Module, context: &Context<'_>, coherence: Coherence) -> Result {
    for variable in module.globals.clone() {
        let is_marked = module.global(variable).coherence != Coherence::None;
        let is_shared = context.resource(module, variable).is_some_and(|resource| match resource.kind {
            ResourceKind::Buffer { storage: Some(_), .. } | ResourceKind::StorageTexture { .. } => {
                is_marked || resource.kind.is_writable()
            }
            _ => false,
        });
        module.edit_global(variable, |global| global.coherence = if is_shared { coherence } else { Coherence::None });
    }
    module.rewrite(|_, inst| {
        if inst.op == Op::ConvertUToPtr {
            inst.coherence = coherence;
        }
        Ok(Rewrite::Keep)
    })
}

fn orders_the_device(module: &Module, inst: &Inst) -> bool {
    is_device_fence(module, inst) || releases(module, inst) && reaches_other_workgroups(module, inst)
}

fn is_by_address(module: &Module, inst: &Inst) -> bool {
    inst.pointer().and_then(|pointer| module.class_of(pointer)) == Some(StorageClass::PhysicalStorageBuffer)
}

/// Nothing tells which addresses lead to the same memory, so all that could be an exchange counts as one.
fn may_exchange_by_address(module: &Module) -> bool {
    let has = |test: &dyn Fn(&Inst) -> bool| module.find(test).is_some();
    has(&|inst| inst.writes() && is_by_address(module, inst))
        && (has(&|inst| inst.coherence != Coherence::None)
            || has(&Inst::is_atomic) && has(&|inst| orders_the_device(module, inst)))
}

/// What the source asks of a plain access to shared memory.
fn coherence(b: &Builder<'_>, inst: &Inst) -> Coherence {
    let is_access =
        matches!(inst.op, Op::Load | Op::Store | Op::ImageRead | Op::ImageWrite) && !b.makes_reference(inst);
    let Some(accessed) = inst.accessed().filter(|&it| is_access && !b.is_private_memory(it)) else {
        return Coherence::None;
    };
    let root = b.root(accessed);
    match (b.as_global(root), b.producer(root)) {
        (Some(global), _) if global.is_io() => Coherence::None,
        (Some(global), _) => inst.coherence.max(global.coherence),
        (None, address) => inst.coherence.max(address.map_or(Coherence::None, |it| it.coherence)),
    }
}

/// Gives an instruction the fences that its order needs.
fn order(b: &mut Builder<'_>, inst: &mut Inst, polled: &FxHashSet<ValueId>, is_used: &Table<bool>) -> Rewrite {
    let (before, after, is_device) = match inst.view() {
        View::MemoryBarrier { .. } => {
            inst.coherence = Coherence::Coherent;
            return Rewrite::Keep;
        }
        View::ControlBarrier { .. } => (is_device_fence(b, inst), is_device_fence(b, inst), true),
        // GLSL has `coherent` data arrive with a relaxed flag, and any atomic may be that flag.
        View::Atomic { pointer, .. } if b.class_of(pointer) != Some(StorageClass::Workgroup) => {
            (inst.writes(), inst.id.is_some_and(|result| is_used[result]), true)
        }
        View::Atomic { .. } => {
            let acquires = inst.op != Op::AtomicStore && has_semantics(b, inst, ACQUIRES);
            (releases(b, inst), acquires, false)
        }
        _ => return order_access(b, inst, polled),
    };
    if before {
        fence(b, is_device);
    }
    if !after {
        return Rewrite::Keep;
    }
    let result = copy(b, inst);
    fence(b, is_device);
    result
}

/// Emits an instruction here, so that something can follow it.
fn copy(b: &mut Builder<'_>, inst: &Inst) -> Rewrite {
    b.emit_copy(inst, &inst.args).map_or(Rewrite::Remove, Rewrite::Replace)
}

fn order_access(b: &mut Builder<'_>, inst: &Inst, polled: &FxHashSet<ValueId>) -> Rewrite {
    let asked = coherence(b, inst);
    if asked == Coherence::None {
        return Rewrite::Keep;
    }
    // Volatile accesses keep their order, and a read that is waited on is not moved out of its loop.
    let may_wait =
        inst.id.is_some_and(|result| polled.contains(&result) || is_by_address(b, inst) && !fits_atomic(b, inst));
    if asked != Coherence::Volatile && !may_wait {
        return as_atomic(b, inst).unwrap_or(Rewrite::Keep);
    }
    if inst.writes() {
        fence(b, true);
        return as_atomic(b, inst).unwrap_or(Rewrite::Keep);
    }
    let read = as_atomic(b, inst).unwrap_or_else(|| copy(b, inst));
    fence(b, true);
    read
}

fn fits_atomic(b: &Builder<'_>, inst: &Inst) -> bool {
    use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
    let (View::Load { pointer } | View::Store { pointer, .. }) = inst.view() else { return false };
    matches!(b.ty(b.pointee(pointer)), Type::Numeric(Scalar::U32 | Scalar::I32, 1))
        && matches!(b.class_of(pointer), Some(StorageBuffer | PhysicalStorageBuffer | Workgroup))
}

/// A load or a store of one integer as a relaxed atomic, which may race with others.
fn as_atomic(b: &mut Builder<'_>, inst: &Inst) -> Option<Rewrite> {
    if !fits_atomic(b, inst) {
        return None;
    }
    let ([pointer], scope, relaxed) = (inst.operands(), b.uint(Scope::Device as u32), b.uint(0));
    if let View::Store { value, .. } = inst.view() {
        b.statement(Op::AtomicStore, &[pointer, scope, relaxed, value]);
        return Some(Rewrite::Remove);
    }
    Some(Rewrite::Replace(b.op(Op::AtomicLoad, inst.ty, &[pointer, scope, relaxed])))
}

/// A fence for every kind of memory that the stage has.
fn fence(b: &mut Builder<'_>, is_device: bool) {
    let mut semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::UNIFORM_MEMORY;
    for &variable in &b.globals {
        if b.global(variable).class == StorageClass::Workgroup {
            semantics |= MemorySemantics::WORKGROUP_MEMORY;
        } else if b.image(b.type_of(variable)).is_some_and(|image| image.storage) {
            semantics |= MemorySemantics::IMAGE_MEMORY;
        }
    }
    let scope = if is_device { Scope::Device } else { Scope::Workgroup };
    let operands = [b.uint(scope as u32), b.uint(semantics.bits())];
    let previous = b.function.blocks.last().and_then(|block| block.insts.last());
    if previous.is_none_or(|previous| previous.op != Op::MemoryBarrier || *previous.args != operands) {
        b.push(Inst { coherence: Coherence::Coherent, ..Inst::statement(Op::MemoryBarrier, &operands, b.line) });
    }
}
