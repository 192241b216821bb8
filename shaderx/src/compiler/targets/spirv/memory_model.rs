//! Says in GLSL's memory model, which every device has, what a module says in Vulkan's.
//!
//! ```text
//! before: buffer B { uint x; };            store(x, 1, MakePointerAvailable);   atomicAdd(n, 1, QueueFamily)
//! after:  coherent buffer B { uint x; };   store(x, 1);                         atomicAdd(n, 1, Device)
//! ```

use rspirv::grammar::OperandKind;
use rspirv::spirv::{ImageOperands, MemorySemantics, Scope};

use crate::compiler::ir::{Builder, Coherence, ImageOp, Inst, Module, Op, Rewrite, StorageClass};
use crate::compiler::passes::Result;
use crate::compiler::spirv::grammar;

const VULKAN_SEMANTICS: MemorySemantics = MemorySemantics::MAKE_AVAILABLE
    .union(MemorySemantics::MAKE_VISIBLE)
    .union(MemorySemantics::OUTPUT_MEMORY)
    .union(MemorySemantics::VOLATILE);

pub(super) fn run(module: &mut Module) -> Result {
    module.rewrite(|b, inst| {
        if let Some(op) = ImageOp::decode(inst) {
            inst.coherence = texel_coherence(inst);
            // This leaves out the scopes, and hints that need a later version.
            (inst.args, inst.literals) = op.encode();
        }
        if inst.is_atomic() || matches!(inst.op, Op::ControlBarrier | Op::MemoryBarrier) {
            simplify_scopes(b, inst);
        }
        move_coherence(b, inst);
        Ok(Rewrite::Keep)
    })
}

fn texel_coherence(inst: &Inst) -> Coherence {
    let mask = ImageOperands::from_bits_truncate(inst.literals.first().copied().unwrap_or(0));
    if mask.contains(ImageOperands::VOLATILE_TEXEL) {
        Coherence::Volatile
    } else if mask.intersects(ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE) {
        Coherence::Coherent
    } else {
        Coherence::None
    }
}

/// A resource takes on what its accesses ask for. Memory behind an address has no variable, so there
/// each access becomes volatile.
fn move_coherence(b: &mut Builder<'_>, inst: &mut Inst) {
    let Some(place) = inst.pointer().or(inst.image()) else { return };
    if b.class_of(place) == Some(StorageClass::PhysicalStorageBuffer) {
        let conversion = b.producer(b.root(place)).map(|conversion| conversion.coherence);
        inst.coherence = inst.coherence.max(conversion.unwrap_or_default());
        return;
    }
    let (variable, wanted) = (b.root(place), inst.coherence);
    if wanted != Coherence::None && b.as_global(variable).is_some_and(|global| global.is_resource()) {
        b.edit_global(variable, |global| global.coherence = global.coherence.max(wanted));
        inst.coherence = Coherence::None;
    }
}

fn simplify_scopes(b: &mut Builder<'_>, inst: &mut Inst) {
    let is_argument = |kind: &OperandKind| !matches!(kind, OperandKind::IdResultType | OperandKind::IdResult);
    let kinds = grammar(inst.op).iter().map(|operand| operand.kind).filter(is_argument);
    for (kind, argument) in kinds.zip(&mut inst.args) {
        match (kind, b.index(*argument)) {
            (OperandKind::IdScope, Some(scope)) if scope == Scope::QueueFamily as u32 => {
                *argument = b.uint(Scope::Device as u32);
            }
            (OperandKind::IdMemorySemantics, Some(bits)) => *argument = b.uint(bits & !VULKAN_SEMANTICS.bits()),
            _ => {}
        }
    }
}
