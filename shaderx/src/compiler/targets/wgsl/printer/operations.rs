//! Built-in functions, atomics and barriers.

use rspirv::spirv::MemorySemantics;

use super::textures;
use crate::compiler::ir::{GroupOperation, ImageOp, Inst, Math, Op};
use crate::compiler::model::{Access, ResourceKind, WgslFeature};
use crate::compiler::text::Writer;
use crate::compiler::text::expressions::shared_name;
use crate::compiler::text::values::{Expr, Level};

pub(super) fn operation(w: &mut Writer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let args = &inst.args[..];
    w.needs.derivatives |= inst.takes_derivatives();
    let name = match inst.op {
        FRem => return w.binary("%", Level::Product, args),
        LogicalAnd => return w.binary("&", Level::Loose, args),
        LogicalOr => return w.binary("|", Level::Loose, args),
        Bitcast => &format!("bitcast<{}>", w.type_name(inst.ty)),
        ExtInst => &inst.math().map(math_name).unwrap_or_default(),
        ArrayLength => {
            let mut place = w.place(args[0]).0;
            w.push_part(&mut place, w.module.pointee(args[0]), inst.literals[0]);
            let length = format!("arrayLength(&{place})");
            return Expr::primary(if w.module.shape(inst.id).0.is_signed() {
                format!("i32({length})")
            } else {
                length
            });
        }
        BitCount => "countOneBits",
        BitReverse => "reverseBits",
        BitFieldInsert => "insertBits",
        BitFieldSExtract | BitFieldUExtract => "extractBits",
        QuantizeToF16 => "quantizeToF16",
        DPdx => "dpdx",
        DPdy => "dpdy",
        Fwidth => "fwidth",
        DPdxFine => "dpdxFine",
        DPdyFine => "dpdyFine",
        FwidthFine => "fwidthFine",
        DPdxCoarse => "dpdxCoarse",
        DPdyCoarse => "dpdyCoarse",
        FwidthCoarse => "fwidthCoarse",
        _ if inst.is_subgroup() => return subgroup(w, inst),
        _ if args.first().is_some_and(|&first| w.module.is_reference(first)) => {
            return Expr::primary(textures::operation(w, inst));
        }
        other => {
            w.refuse(&format!("the instruction Op{other:?}"), "do without the extension that has it");
            ""
        }
    };
    w.call(name, args)
}

fn math_name(function: Math) -> String {
    use Math::*;
    let own = match function {
        Round | RoundEven => "round",
        InverseSqrt => "inverseSqrt",
        FaceForward => "faceForward",
        FindILsb => "firstTrailingBit",
        FindSMsb | FindUMsb => "firstLeadingBit",
        PackSnorm4x8 => "pack4x8snorm",
        PackUnorm4x8 => "pack4x8unorm",
        PackSnorm2x16 => "pack2x16snorm",
        PackUnorm2x16 => "pack2x16unorm",
        PackHalf2x16 => "pack2x16float",
        UnpackSnorm4x8 => "unpack4x8snorm",
        UnpackUnorm4x8 => "unpack4x8unorm",
        UnpackSnorm2x16 => "unpack2x16snorm",
        UnpackUnorm2x16 => "unpack2x16unorm",
        UnpackHalf2x16 => "unpack2x16float",
        _ => return shared_name(function).unwrap_or_default(),
    };
    own.to_owned()
}

fn subgroup(w: &mut Writer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    w.enable(WgslFeature::Subgroups);
    let (args, constant) = (&inst.args[1..], inst.args.get(2).and_then(|&index| w.module.index(index)));
    let scan = match inst.literals.first().and_then(|&operation| GroupOperation::from_u32(operation)) {
        Some(GroupOperation::InclusiveScan) => "Inclusive",
        Some(GroupOperation::ExclusiveScan) => "Exclusive",
        _ => "",
    };
    let name = match inst.op {
        GroupNonUniformQuadSwap => {
            return w.call(["quadSwapX", "quadSwapY", "quadSwapDiagonal"][constant.unwrap_or(0) as usize], &args[..1]);
        }
        GroupNonUniformQuadBroadcast if constant.is_some_and(|lane| lane < 4) => return w.call("quadBroadcast", args),
        GroupNonUniformQuadBroadcast => {
            let value = w.named(args[0]);
            let lanes = [0, 1, 2, 3].map(|lane| format!("quadBroadcast({value}, {lane}u)"));
            return Expr::primary(format!("array({})[{}]", lanes.join(", "), w.index(args[1])));
        }
        GroupNonUniformBroadcast if constant.is_some() => "Broadcast",
        GroupNonUniformBroadcast | GroupNonUniformShuffle => "Shuffle",
        GroupNonUniformIAdd | GroupNonUniformFAdd => "Add",
        GroupNonUniformIMul | GroupNonUniformFMul => "Mul",
        GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => "Min",
        GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => "Max",
        // The rest have SPIR-V's names.
        other => &format!("{other:?}").replace("GroupNonUniform", "").replace("Bitwise", ""),
    };
    w.call(&format!("subgroup{scan}{name}"), args)
}

pub(super) fn effect(w: &mut Writer<'_>, inst: &Inst) {
    match inst.op {
        Op::Kill | Op::DemoteToHelperInvocation => w.put("discard;"),
        Op::ControlBarrier => {
            let semantics = MemorySemantics::from_bits_truncate(w.module.index(inst.args[2]).unwrap_or(0));
            let kinds = || {
                w.module
                    .globals
                    .iter()
                    .filter_map(|&id| w.context.resource(w.module, id))
                    .map(|resource| &resource.kind)
            };
            let has_buffers =
                kinds().any(|kind| matches!(kind, ResourceKind::Buffer { storage: Some(Access::ReadWrite), .. }));
            let has_textures =
                kinds().any(|kind| matches!(kind, ResourceKind::StorageTexture { access: Access::ReadWrite, .. }));
            let barriers = [
                (has_buffers && semantics.contains(MemorySemantics::UNIFORM_MEMORY), "storageBarrier();"),
                (has_textures && semantics.contains(MemorySemantics::IMAGE_MEMORY), "textureBarrier();"),
                (true, "workgroupBarrier();"),
            ];
            barriers.iter().filter(|(is_needed, _)| *is_needed).for_each(|(_, call)| w.put(call));
        }
        op if ImageOp::applies_to(op) => {
            let call = textures::operation(w, inst);
            w.finish_effect(inst, &call);
        }
        _ if inst.is_atomic() => atomic(w, inst),
        other => w.refuse(&format!("the instruction Op{other:?}"), "do without the extension that has it"),
    }
}

fn atomic(w: &mut Writer<'_>, inst: &Inst) {
    use Op::*;
    let is_signed = w.module.numeric(w.module.pointee(inst.args[0])).0.is_signed();
    let name = match inst.op {
        AtomicCompareExchange => return exchange_loop(w, inst, None),
        AtomicSMin | AtomicSMax if !is_signed => return exchange_loop(w, inst, Some("i32")),
        AtomicUMin | AtomicUMax if is_signed => return exchange_loop(w, inst, Some("u32")),
        AtomicIAdd => "Add",
        AtomicISub => "Sub",
        AtomicSMin | AtomicUMin => "Min",
        AtomicSMax | AtomicUMax => "Max",
        other => &format!("{other:?}").replace("Atomic", ""),
    };
    let mut args = vec![format!("&{}", w.place(inst.args[0]).0)];
    args.extend(inst.args.get(3).map(|&value| w.value(value)));
    w.finish_effect(inst, &format!("atomic{name}({})", args.join(", ")));
}

/// A strong compare-exchange from WGSL's weak one, or a minimum or maximum taken as `other_type`.
fn exchange_loop(w: &mut Writer<'_>, inst: &Inst, other_type: Option<&str>) {
    let [pointer, old, attempt] = ["pointer", "old", "attempt"].map(|name| w.names.local(Some(name)));
    let (place, last) = (w.place(inst.args[0]).0, w.named(inst.args[inst.args.len() - 1]));
    w.put(&format!("let {pointer} = &{place};"));
    let (start, new, gives_up) = match other_type {
        None => (last.clone(), w.named(inst.args[4]), format!(" || {old} != {last}")),
        Some(other) => {
            let pick = if matches!(inst.op, Op::AtomicSMin | Op::AtomicUMin) { "min" } else { "max" };
            (
                format!("atomicLoad({pointer})"),
                format!("{}({pick}({other}({old}), {other}({last})))", w.type_name(inst.ty)),
                String::new(),
            )
        }
    };
    w.put(&format!("var {old} = {start};"));
    w.braces("loop", |w| {
        w.put(&format!("let {attempt} = atomicCompareExchangeWeak({pointer}, {old}, {new});"));
        w.put(&format!("{old} = {attempt}.old_value;"));
        w.braces(&format!("if ({attempt}.exchanged{gives_up})"), |w| w.put("break;"));
    });
    w.declare(inst.id, &old);
}
