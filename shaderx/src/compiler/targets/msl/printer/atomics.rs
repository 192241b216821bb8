//! Atomic operations on buffers, workgroup memory and textures.

use super::{Msl, Printer, resources, textures};
use crate::compiler::ir::{Inst, Op, StorageClass, ValueId, View};
use crate::compiler::text::Dialect;
use crate::layout::Scalar;

const RELAXED: &str = "memory_order_relaxed";

struct Atomic<'i> {
    inst: &'i Inst,
    /// The middle of its function's name.
    name: &'static str,
    /// The type that it takes the stored bits as.
    scalar: Scalar,
    pointer: ValueId,
    value: Option<ValueId>,
    comparator: Option<ValueId>,
}

pub(super) fn print(
    p: &mut Printer<'_>,
    inst: &Inst,
    pointer: ValueId,
    value: Option<ValueId>,
    comparator: Option<ValueId>,
) {
    use Op::*;
    let stored = p.module.numeric(p.module.pointee(pointer)).0;
    let (name, scalar) = match inst.op {
        AtomicLoad => ("load", stored),
        AtomicStore => ("store", stored),
        AtomicExchange => ("exchange", stored),
        AtomicCompareExchange => ("compare_exchange_weak", stored),
        AtomicIAdd | AtomicFAddEXT => ("fetch_add", stored),
        AtomicISub => ("fetch_sub", stored),
        AtomicSMin | AtomicUMin => ("fetch_min", stored.to_integer(inst.op == AtomicSMin)),
        AtomicSMax | AtomicUMax => ("fetch_max", stored.to_integer(inst.op == AtomicSMax)),
        AtomicAnd => ("fetch_and", stored),
        AtomicOr => ("fetch_or", stored),
        AtomicXor => ("fetch_xor", stored),
        other => (p.unsupported(other), stored),
    };
    let atomic = Atomic { inst, name, scalar, pointer, value, comparator };
    match p.module.class_of(pointer) {
        Some(StorageClass::Image) => on_texture(p, &atomic),
        Some(StorageClass::Workgroup) => on_memory(p, &atomic, "threadgroup"),
        Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer) => {
            let buffer = p.module.as_global(p.producers.root(pointer));
            let space = resources::device_space(p, buffer.map_or(p.dialect.address_coherence, |it| it.coherence));
            on_memory(p, &atomic, space);
        }
        other => _ = p.unsupported(other),
    }
}

fn on_memory(p: &mut Printer<'_>, atomic: &Atomic<'_>, space: &str) {
    let Atomic { inst, name, scalar, .. } = *atomic;
    if scalar.is_float() {
        p.require((3, 0));
    }
    let ty = Msl::numeric_name(p, scalar, 1);
    let pointer = format!("({space} atomic_{ty}*)&{}", p.place(atomic.pointer).0);
    let value = match (atomic.value, atomic.comparator) {
        // The weak form may fail for no reason, so it is tried until it fails for the right one.
        (Some(value), Some(comparator)) => {
            let [held, old] = ["pointer", "old"].map(|name| p.names.local(Some(name)));
            let (new, expected) = (p.named(value), p.named(comparator));
            p.put(&format!("{space} atomic_{ty}* {held} = {pointer};"));
            p.put(&format!("{ty} {old} = {expected};"));
            let exchange = format!("atomic_{name}_explicit({held}, &{old}, {new}, {RELAXED}, {RELAXED})");
            p.put(&format!("while (!{exchange} && {old} == {expected}) {{}}"));
            return p.declare(inst.result(), &old);
        }
        (Some(value), None) if p.module.shape(value).0 == scalar => format!("{}, ", p.value(value)),
        (Some(value), None) => format!("{ty}({}), ", p.value(value)),
        (None, _) => String::new(),
    };
    p.finish_effect(inst, &format!("atomic_{name}_explicit({pointer}, {value}{RELAXED})"));
}

fn on_texture(p: &mut Printer<'_>, atomic: &Atomic<'_>) {
    let Atomic { inst, name, scalar, pointer, .. } = *atomic;
    let Some(View::TexelPointer { image, coordinate }) = p.producers.get(pointer).map(Inst::view) else {
        p.unsupported(inst.op);
        return;
    };
    let texture = p.texture(image);
    if scalar != texture.image.scalar {
        let feature = "an atomic minimum or maximum of the other signedness on a texture";
        return p.refuse(feature, "give the texture that signedness");
    }
    p.require((3, 1));
    let address = textures::texel_address(p, texture.image, coordinate).join(", ");
    let (method, texel) = (format!("{}.atomic_{name}", texture.name), Msl::numeric_name(p, scalar, 4));
    let value = match (atomic.value, atomic.comparator) {
        (Some(value), Some(comparator)) => {
            let (old, new, expected) = (p.names.local(Some("old")), p.named(value), p.named(comparator));
            p.put(&format!("{texel} {old} = {texel}({expected});"));
            p.put(&format!("while (!{method}({address}, &{old}, {texel}({new})) && {old}.x == {expected}) {{}}"));
            return p.declare(inst.result(), &format!("{old}.x"));
        }
        // Like `write`, and unlike the other atomics, it takes the value first.
        (Some(value), None) if inst.op == Op::AtomicStore => {
            let value = p.call(&texel, &[value]).text;
            return p.finish_effect(inst, &format!("{method}({value}, {address})"));
        }
        (Some(value), None) => format!(", {}", p.call(&texel, &[value]).text),
        (None, _) => String::new(),
    };
    p.finish_effect(inst, &format!("{method}({address}{value}){}", if inst.has_result() { ".x" } else { "" }));
}
