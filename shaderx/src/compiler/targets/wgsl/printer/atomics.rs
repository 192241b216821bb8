//! Atomic operations.

use super::Printer;
use crate::compiler::ir::{Inst, Op, StorageClass, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::WgpuFeature;
use crate::layout::Scalar;

pub(super) fn print(
    p: &mut Printer<'_>,
    inst: &Inst,
    pointer: ValueId,
    value: Option<ValueId>,
    comparator: Option<ValueId>,
) {
    if let Some(View::TexelPointer { image, coordinate }) = p.producers.get(pointer).map(Inst::view) {
        return on_texture(p, inst, image, coordinate, value);
    }
    let scalar = p.module.numeric(p.module.pointee(pointer)).0;
    require_width(p, inst, scalar, p.module.class_of(pointer) == Some(StorageClass::StorageBuffer));
    let is_signed = scalar.is_signed();
    let [signed, unsigned] = [true, false].map(|signed| scalar.to_integer(signed).name());
    let name = match (inst.op, value, comparator) {
        (Op::AtomicCompareExchange, Some(value), Some(comparator)) => {
            return compare_exchange(p, inst, pointer, value, comparator);
        }
        (Op::AtomicSMin, Some(value), _) if !is_signed => return pick_as(p, inst, pointer, value, ("min", signed)),
        (Op::AtomicSMax, Some(value), _) if !is_signed => return pick_as(p, inst, pointer, value, ("max", signed)),
        (Op::AtomicUMin, Some(value), _) if is_signed => return pick_as(p, inst, pointer, value, ("min", unsigned)),
        (Op::AtomicUMax, Some(value), _) if is_signed => return pick_as(p, inst, pointer, value, ("max", unsigned)),
        (Op::AtomicLoad, ..) => "atomicLoad",
        (Op::AtomicStore, ..) => "atomicStore",
        (Op::AtomicExchange, ..) => "atomicExchange",
        (Op::AtomicIAdd | Op::AtomicFAddEXT, ..) => "atomicAdd",
        (Op::AtomicISub, ..) => "atomicSub",
        (Op::AtomicSMin | Op::AtomicUMin, ..) => "atomicMin",
        (Op::AtomicSMax | Op::AtomicUMax, ..) => "atomicMax",
        (Op::AtomicAnd, ..) => "atomicAnd",
        (Op::AtomicOr, ..) => "atomicOr",
        (Op::AtomicXor, ..) => "atomicXor",
        (other, ..) => p.unsupported(other),
    };
    let mut args = vec![format!("&{}", p.place(pointer).0)];
    args.extend(value.map(|value| p.value(value)));
    p.finish_effect(inst, &format!("{name}({})", args.join(", ")));
}

/// Only wgpu's dialect lets anything but a 32-bit integer come this far.
fn require_width(p: &mut Printer<'_>, inst: &Inst, scalar: Scalar, is_in_buffer: bool) {
    let picks = match inst.op {
        Op::AtomicSMin | Op::AtomicSMax => scalar.is_signed(),
        Op::AtomicUMin | Op::AtomicUMax => !scalar.is_signed(),
        _ => false,
    };
    match scalar {
        Scalar::I32 | Scalar::U32 => {}
        Scalar::F32 if is_in_buffer => p.enable_native(WgpuFeature::ShaderFloat32Atomic),
        // More devices have this one, Apple's among them.
        Scalar::I64 | Scalar::U64 if picks && is_in_buffer && !p.is_result_used(inst) => {
            p.enable_native(WgpuFeature::ShaderInt64AtomicMinMax);
        }
        Scalar::I64 | Scalar::U64 => p.enable_native(WgpuFeature::ShaderInt64AtomicAllOps),
        _ => p.refuse("this atomic operation on a float", "use a `float` in a storage buffer, or an integer"),
    }
}

/// wgpu's atomics on textures return nothing.
fn on_texture(p: &mut Printer<'_>, inst: &Inst, image: ValueId, coordinate: ValueId, value: Option<ValueId>) {
    let texture = p.texture(image);
    let (point, layer) = p.split_layer(texture.image, coordinate);
    let texel = [Some(texture.name), Some(point), layer].into_iter().flatten().collect_vec().join(", ");
    let Some(value) = value else { return p.finish_effect(inst, &format!("textureLoad({texel}).x")) };
    if p.is_result_used(inst) {
        return p.refuse("the result of an atomic operation on a texture", "keep the values in a storage buffer");
    }
    let (scalar, value) = (texture.image.scalar, p.value(value));
    let (name, value) = match (inst.op, scalar) {
        (Op::AtomicStore | Op::AtomicExchange, _) => ("Store", format!("vec4({value})")),
        (Op::AtomicIAdd, _) => ("AtomicAdd", value),
        (Op::AtomicISub, _) => ("AtomicAdd", format!("~({value}) + 1")),
        (Op::AtomicSMin, Scalar::I32) | (Op::AtomicUMin, Scalar::U32) => ("AtomicMin", value),
        (Op::AtomicSMax, Scalar::I32) | (Op::AtomicUMax, Scalar::U32) => ("AtomicMax", value),
        (Op::AtomicAnd, _) => ("AtomicAnd", value),
        (Op::AtomicOr, _) => ("AtomicOr", value),
        (Op::AtomicXor, _) => ("AtomicXor", value),
        _ => return p.refuse("this atomic operation on a texture", "keep the values in a storage buffer"),
    };
    p.put(&format!("texture{name}({texel}, {value});"));
}

/// A strong compare-exchange from WGSL's weak one.
fn compare_exchange(p: &mut Printer<'_>, inst: &Inst, pointer: ValueId, value: ValueId, comparator: ValueId) {
    let (retry, comparator) = ExchangeLoop::begin(p, pointer, comparator);
    let value = p.named(value);
    retry.finish(p, inst, &comparator, &value, &format!(" || {} != {comparator}", retry.old));
}

/// A minimum or maximum that takes the stored bits as the type with the other signedness.
fn pick_as(p: &mut Printer<'_>, inst: &Inst, pointer: ValueId, value: ValueId, (pick, ty): (&str, &str)) {
    let (retry, value) = ExchangeLoop::begin(p, pointer, value);
    let picked = format!("{}({pick}({ty}({}), {ty}({value})))", p.type_name(inst.ty), retry.old);
    retry.finish(p, inst, &format!("atomicLoad({})", retry.pointer), &picked, "");
}

/// The names in a loop around `atomicCompareExchangeWeak`.
struct ExchangeLoop {
    pointer: String,
    old: String,
    attempt: String,
}

impl ExchangeLoop {
    /// Declares the pointer. Also returns the text of `operand`, which may be written more than once.
    fn begin(p: &mut Printer<'_>, target: ValueId, operand: ValueId) -> (Self, String) {
        let [pointer, old, attempt] = ["pointer", "old", "attempt"].map(|name| p.names.local(Some(name)));
        let (place, operand) = (p.place(target).0, p.named(operand));
        p.put(&format!("let {pointer} = &{place};"));
        (Self { pointer, old, attempt }, operand)
    }

    fn finish(&self, p: &mut Printer<'_>, inst: &Inst, first_guess: &str, new: &str, or_gives_up: &str) {
        let Self { pointer, old, attempt } = self;
        p.put(&format!("var {old} = {first_guess};"));
        p.braces("loop", |p| {
            p.put(&format!("let {attempt} = atomicCompareExchangeWeak({pointer}, {old}, {new});"));
            p.put(&format!("{old} = {attempt}.old_value;"));
            p.braces(&format!("if ({attempt}.exchanged{or_gives_up})"), |p| p.put("break;"));
        });
        p.declare(inst.result(), old);
    }
}
