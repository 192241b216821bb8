//! Library functions, atomics and barriers.

use rspirv::spirv::{MemorySemantics, Scope};

use super::{ray_queries, textures};
use crate::compiler::ir::{GroupOperation, Inst, Math, Op, StorageClass};
use crate::compiler::text::Writer;
use crate::compiler::text::expressions::shared_name;
use crate::compiler::text::values::{Expr, Level};
use crate::layout::Scalar;

const RELAXED: &str = "memory_order_relaxed";

pub(super) fn operation(w: &mut Writer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let args = &inst.args[..];
    let name = match inst.op {
        LogicalAnd => return w.binary("&&", Level::Loose, args),
        LogicalOr => return w.binary("||", Level::Loose, args),
        Bitcast => &format!("as_type<{}>", w.type_name(inst.ty)),
        QuantizeToF16 => {
            let half = w.dialect.numeric_name(w, Scalar::F16, w.module.shape(inst.id).1);
            return Expr::primary(format!("{}({half}({}))", w.type_name(inst.ty), w.value(args[0])));
        }
        IsHelperInvocationEXT => {
            w.require((2, 3));
            w.operands.any_at_run_time = true;
            "simd_is_helper_thread"
        }
        FRem => "fmod",
        BitCount => "popcount",
        BitReverse => {
            w.require((2, 1));
            "reverse_bits"
        }
        BitFieldInsert => "insert_bits",
        BitFieldSExtract | BitFieldUExtract => "extract_bits",
        DPdx | DPdxFine | DPdxCoarse => "dfdx",
        DPdy | DPdyFine | DPdyCoarse => "dfdy",
        Fwidth | FwidthFine | FwidthCoarse => "fwidth",
        ExtInst => {
            return inst.math().map_or_else(|| Expr::primary(Default::default()), |function| math(w, function, inst));
        }
        _ if inst.is_subgroup() => return subgroup(w, inst),
        _ if inst.is_ray_query() => return ray_queries::property(w, inst),
        other if other != ArrayLength && args.first().is_some_and(|&first| w.module.is_reference(first)) => {
            return Expr::primary(textures::operation(w, inst));
        }
        other => {
            w.refuse(&format!("the instruction Op{other:?}"), "do without the extension that has it");
            ""
        }
    };
    w.call(name, args)
}

fn math(w: &mut Writer<'_>, function: Math, inst: &Inst) -> Expr {
    use Math::*;
    let (value, ty) = (inst.args[0], w.type_name(inst.ty));
    let scalar = w.module.shape(inst.id).0;
    let top_bit = 8 * scalar.size() - 1;
    let name = match function {
        FindILsb => return Expr::primary(format!("select(ctz({0}), {ty}(-1), {0} == {ty}(0))", w.named(value))),
        FindUMsb => return Expr::new(format!("{ty}({top_bit}) - clz({})", w.value(value)), Level::Sum),
        FindSMsb => {
            return Expr::new(
                format!("{ty}({top_bit}) - clz({ty}({0} ^ ({0} >> {top_bit})))", w.named(value)),
                Level::Sum,
            );
        }
        PackHalf2x16 => return Expr::primary(format!("as_type<uint>(half2({}))", w.value(value))),
        UnpackHalf2x16 => return Expr::primary(format!("float2(as_type<half2>({}))", w.value(value))),
        Round | RoundEven => "rint",
        InverseSqrt => "rsqrt",
        FaceForward => "faceforward",
        PackSnorm4x8 => "pack_float_to_snorm4x8",
        PackUnorm4x8 => "pack_float_to_unorm4x8",
        PackSnorm2x16 => "pack_float_to_snorm2x16",
        PackUnorm2x16 => "pack_float_to_unorm2x16",
        UnpackSnorm4x8 => "unpack_snorm4x8_to_float",
        UnpackUnorm4x8 => "unpack_unorm4x8_to_float",
        UnpackSnorm2x16 => "unpack_snorm2x16_to_float",
        UnpackUnorm2x16 => "unpack_unorm2x16_to_float",
        // The fast forms of these give NaN for ordinary arguments, or do not pass over one.
        Atan2 | Tanh | NMin | NMax | NClamp if scalar == Scalar::F32 => {
            &format!("precise::{}", shared_name(function).unwrap_or_default())
        }
        _ => &shared_name(function).unwrap_or_default(),
    };
    w.call(name, &inst.args)
}

fn subgroup(w: &mut Writer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    w.require((2, 3));
    let scan = match inst.literals.first().and_then(|&operation| GroupOperation::from_u32(operation)) {
        Some(GroupOperation::InclusiveScan) => "prefix_inclusive_",
        Some(GroupOperation::ExclusiveScan) => "prefix_exclusive_",
        _ => "",
    };
    let value = w.value(inst.args[1]);
    let lane = inst.args.get(2).map(|&lane| match inst.op {
        GroupNonUniformQuadSwap => format!(", {}", w.module.index(lane).unwrap_or(0) + 1),
        _ => format!(", ushort({})", w.value(lane)),
    });
    let name = match inst.op {
        GroupNonUniformBallot => {
            return Expr::primary(format!("uint4(as_type<uint2>((simd_vote::vote_t)simd_ballot({value})), 0u, 0u)"));
        }
        GroupNonUniformQuadSwap => {
            return Expr::primary(format!("quad_shuffle_xor({value}{})", lane.unwrap_or_default()));
        }
        GroupNonUniformQuadBroadcast => {
            return Expr::primary(format!("quad_broadcast({value}{})", lane.unwrap_or_default()));
        }
        GroupNonUniformAll => "all",
        GroupNonUniformAny => "any",
        GroupNonUniformBroadcast => "broadcast",
        GroupNonUniformBroadcastFirst => "broadcast_first",
        GroupNonUniformShuffle => "shuffle",
        GroupNonUniformShuffleXor => "shuffle_xor",
        GroupNonUniformShuffleUp => "shuffle_up",
        GroupNonUniformShuffleDown => "shuffle_down",
        GroupNonUniformIAdd | GroupNonUniformFAdd => "sum",
        GroupNonUniformIMul | GroupNonUniformFMul => "product",
        GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => "min",
        GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => "max",
        GroupNonUniformBitwiseAnd => "and",
        GroupNonUniformBitwiseOr => "or",
        _ => "xor",
    };
    Expr::primary(format!("simd_{scan}{name}({value}{})", lane.unwrap_or_default()))
}

fn memory_flags(w: &Writer<'_>, inst: &Inst) -> String {
    let semantics = MemorySemantics::from_bits_truncate(w.module.index(inst.args[inst.args.len() - 1]).unwrap_or(0));
    let kinds = [
        (MemorySemantics::UNIFORM_MEMORY, "mem_flags::mem_device"),
        (MemorySemantics::WORKGROUP_MEMORY, "mem_flags::mem_threadgroup"),
        (MemorySemantics::IMAGE_MEMORY, "mem_flags::mem_texture"),
    ];
    let flags: Vec<&str> = kinds.iter().filter(|(kind, _)| semantics.contains(*kind)).map(|(_, flag)| *flag).collect();
    if flags.is_empty() { "mem_flags::mem_none".to_owned() } else { flags.join(" | ") }
}

pub(super) fn effect(w: &mut Writer<'_>, inst: &Inst) {
    match inst.op {
        Op::Kill | Op::DemoteToHelperInvocation => {
            // Only from 2.3 on is it defined what code after a discard does.
            if inst.op != Op::Kill || w.result.is_none() {
                w.require((2, 3));
            }
            w.put("discard_fragment();");
        }
        Op::ControlBarrier => {
            let group =
                if w.module.index(inst.args[0]) == Some(Scope::Subgroup as u32) { "simdgroup" } else { "threadgroup" };
            w.put(&format!("{group}_barrier({});", memory_flags(w, inst)));
        }
        Op::MemoryBarrier => {
            w.require((3, 2));
            w.put(&format!(
                "atomic_thread_fence({}, memory_order_seq_cst, thread_scope_device);",
                memory_flags(w, inst)
            ));
        }
        Op::ImageWrite => {
            let call = textures::operation(w, inst);
            w.finish_effect(inst, &call);
        }
        _ if inst.is_atomic() => atomic(w, inst),
        _ if inst.is_ray_query() => ray_queries::step(w, inst),
        other => w.refuse(&format!("the instruction Op{other:?}"), "do without the extension that has it"),
    }
}

fn atomic(w: &mut Writer<'_>, inst: &Inst) {
    use Op::*;
    let stored = w.module.numeric(w.module.pointee(inst.args[0])).0;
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
        _ => ("fetch_xor", stored),
    };
    let space = match w.module.class_of(inst.args[0]) {
        Some(StorageClass::Image) => return textures::atomic(w, inst, name, scalar == stored),
        Some(StorageClass::Workgroup) => "threadgroup",
        _ => "device",
    };
    if stored.is_float() {
        w.require((3, 0));
    }
    let ty = w.dialect.numeric_name(w, scalar, 1);
    let pointer = format!("({space} atomic_{ty}*)&{}", w.place(inst.args[0]).0);
    if inst.op == AtomicCompareExchange {
        let [held, old] = ["pointer", "old"].map(|name| w.names.local(Some(name)));
        let (new, expected) = (w.named(inst.args[4]), w.named(inst.args[5]));
        w.put(&format!("{space} atomic_{ty}* {held} = {pointer};"));
        w.put(&format!("{ty} {old} = {expected};"));
        w.put(&format!(
            "while (!atomic_{name}_explicit({held}, &{old}, {new}, {RELAXED}, {RELAXED}) && {old} == {expected}) {{}}"
        ));
        return w.declare(inst.id, &old);
    }
    let value = inst.args.get(3).map(|&value| {
        if scalar == stored { format!("{}, ", w.value(value)) } else { format!("{ty}({}), ", w.value(value)) }
    });
    w.finish_effect(inst, &format!("atomic_{name}_explicit({pointer}, {}{RELAXED})", value.unwrap_or_default()));
}
