//! Library functions and barriers.

use rspirv::spirv::{MemorySemantics, Scope};

use super::{Msl, Printer};
use super::{atomics, fragment_inputs, ray_queries, textures};
use crate::compiler::ir::{GroupOperation, Inst, Math, Op, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::passes::memory_order::is_device_fence;
use crate::compiler::text::Dialect;
use crate::compiler::text::expressions::shared_name;
use crate::compiler::text::values::{Expr, Precedence};
use crate::layout::Scalar;

pub(super) fn operation(p: &mut Printer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let name = match inst.op {
        LogicalAnd => return p.binary("&&", Precedence::Loose, inst),
        LogicalOr => return p.binary("||", Precedence::Loose, inst),
        Bitcast => &format!("as_type<{}>", p.type_name(inst.ty)),
        QuantizeToF16 => {
            let [value] = inst.operands();
            let half = Msl::numeric_name(p, Scalar::F16, p.module.shape(inst.result()).1);
            return Expr::primary(format!("{}({half}({}))", p.type_name(inst.ty), p.value(value)));
        }
        IsHelperInvocationEXT => {
            p.require((2, 3));
            p.operands.any_at_run_time = true;
            "simd_is_helper_thread"
        }
        FRem => "fmod",
        BitCount => "popcount",
        BitReverse => {
            p.require((2, 1));
            "reverse_bits"
        }
        BitFieldInsert => "insert_bits",
        BitFieldSExtract | BitFieldUExtract => "extract_bits",
        DPdx | DPdxFine | DPdxCoarse => "dfdx",
        DPdy | DPdyFine | DPdyCoarse => "dfdy",
        Fwidth | FwidthFine | FwidthCoarse => "fwidth",
        ExtInst => match inst.math() {
            Some(function) if inst.interpolant().is_some() => return fragment_inputs::interpolate(p, function, inst),
            Some(function) => return math(p, function, inst),
            None => p.unsupported(inst.op),
        },
        _ if inst.is_subgroup() => return subgroup(p, inst),
        _ if inst.is_ray_query() => return ray_queries::property(p, inst),
        _ if inst.image().is_some() => return Expr::primary(textures::operation(p, inst)),
        other => p.unsupported(other),
    };
    p.call(name, &inst.args)
}

fn math(p: &mut Printer<'_>, function: Math, inst: &Inst) -> Expr {
    use Math::*;
    let ([value], ty) = (inst.operands(), p.type_name(inst.ty));
    let scalar = p.module.shape(inst.result()).0;
    let top_bit = 8 * scalar.size() - 1;
    let name = match function {
        FindILsb => return Expr::primary(format!("select(ctz({0}), {ty}(-1), {0} == {ty}(0))", p.named(value))),
        FindUMsb => return Expr::new(format!("{ty}({top_bit}) - clz({})", p.value(value)), Precedence::Sum),
        FindSMsb => {
            return Expr::new(
                format!("{ty}({top_bit}) - clz({ty}({0} ^ ({0} >> {top_bit})))", p.named(value)),
                Precedence::Sum,
            );
        }
        PackHalf2x16 => return Expr::primary(format!("as_type<uint>(half2({}))", p.value(value))),
        UnpackHalf2x16 => return Expr::primary(format!("float2(as_type<half2>({}))", p.value(value))),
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
        _ => &shared_name(function).unwrap_or_else(|| p.unsupported(function).to_owned()),
    };
    p.call(name, &inst.args)
}

fn subgroup(p: &mut Printer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let View::Subgroup { value: Some(value), lane, operation, .. } = inst.view() else {
        return Expr::primary(p.unsupported(inst.op).to_owned());
    };
    p.require((2, 3));
    let value = p.value(value);
    let lane = match lane {
        // The three directions are the masks 1, 2 and 3.
        Some(direction) if inst.op == GroupNonUniformQuadSwap => {
            format!(", {}", p.module.index(direction).unwrap_or(0) + 1)
        }
        Some(lane) => format!(", ushort({})", p.value(lane)),
        None => std::string::String::new(),
    };
    let is_inclusive = operation == Some(GroupOperation::InclusiveScan);
    let is_exclusive = operation == Some(GroupOperation::ExclusiveScan);
    let name = match inst.op {
        GroupNonUniformBallot => {
            // A vote has 32 bits on iOS.
            let bits = format!("ulong((simd_vote::vote_t)simd_ballot({value}))");
            return Expr::primary(format!("uint4(as_type<uint2>({bits}), 0u, 0u)"));
        }
        GroupNonUniformQuadSwap => "quad_shuffle_xor",
        GroupNonUniformQuadBroadcast => "quad_broadcast",
        GroupNonUniformAll => "simd_all",
        GroupNonUniformAny => "simd_any",
        GroupNonUniformBroadcast => "simd_broadcast",
        GroupNonUniformBroadcastFirst => "simd_broadcast_first",
        GroupNonUniformShuffle => "simd_shuffle",
        GroupNonUniformShuffleXor => "simd_shuffle_xor",
        GroupNonUniformShuffleUp => "simd_shuffle_up",
        GroupNonUniformShuffleDown => "simd_shuffle_down",
        GroupNonUniformIAdd | GroupNonUniformFAdd if is_inclusive => "simd_prefix_inclusive_sum",
        GroupNonUniformIAdd | GroupNonUniformFAdd if is_exclusive => "simd_prefix_exclusive_sum",
        GroupNonUniformIAdd | GroupNonUniformFAdd => "simd_sum",
        GroupNonUniformIMul | GroupNonUniformFMul if is_inclusive => "simd_prefix_inclusive_product",
        GroupNonUniformIMul | GroupNonUniformFMul if is_exclusive => "simd_prefix_exclusive_product",
        GroupNonUniformIMul | GroupNonUniformFMul => "simd_product",
        GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => "simd_min",
        GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => "simd_max",
        GroupNonUniformBitwiseAnd => "simd_and",
        GroupNonUniformBitwiseOr => "simd_or",
        GroupNonUniformBitwiseXor => "simd_xor",
        other => p.unsupported(other),
    };
    Expr::primary(format!("{name}({value}{lane})"))
}

fn memory_flags(p: &Printer<'_>, semantics: ValueId) -> String {
    let semantics = MemorySemantics::from_bits_truncate(p.module.index(semantics).unwrap_or(0));
    let kinds = [
        (MemorySemantics::UNIFORM_MEMORY, "mem_flags::mem_device"),
        (MemorySemantics::WORKGROUP_MEMORY, "mem_flags::mem_threadgroup"),
        (MemorySemantics::IMAGE_MEMORY, "mem_flags::mem_texture"),
    ];
    let flags = kinds.iter().filter(|(kind, _)| semantics.contains(*kind)).map(|(_, flag)| *flag).collect_vec();
    if flags.is_empty() { "mem_flags::mem_none".to_owned() } else { flags.join(" | ") }
}

pub(super) fn effect(p: &mut Printer<'_>, inst: &Inst) {
    match inst.view() {
        View::ControlBarrier { scope, semantics } => {
            let group = if p.module.index(scope) == Some(Scope::Subgroup as u32) { "simdgroup" } else { "threadgroup" };
            p.put(&format!("{group}_barrier({});", memory_flags(p, semantics)));
        }
        View::MemoryBarrier { semantics } => {
            p.require((3, 2));
            let flags = memory_flags(p, semantics);
            let scope = if is_device_fence(p.module, inst) { "device" } else { "threadgroup" };
            p.put(&format!("atomic_thread_fence({flags}, memory_order_seq_cst, thread_scope_{scope});"));
        }
        View::Atomic { pointer, value, comparator } => atomics::print(p, inst, pointer, value, comparator),
        _ if matches!(inst.op, Op::Kill | Op::DemoteToHelperInvocation) => {
            // Only from 2.3 on is it defined what code after a discard does.
            if inst.op != Op::Kill || p.result.is_none() {
                p.require((2, 3));
            }
            p.put("discard_fragment();");
        }
        _ if inst.op == Op::ImageWrite => {
            let call = textures::operation(p, inst);
            p.finish_effect(inst, &call);
        }
        _ if inst.is_ray_query() => ray_queries::step(p, inst),
        _ => _ = p.unsupported(inst.op),
    }
}
