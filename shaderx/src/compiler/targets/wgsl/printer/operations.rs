//! Built-in functions and barriers.

use rspirv::spirv::MemorySemantics;

use super::Printer;
use super::constant_expressions::MAX_SUBGROUP_SIZE;
use super::{atomics, ray_queries, textures};
use crate::compiler::ir::{GroupOperation, Inst, Math, Op, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Access, ResourceKind, WgslFeature};
use crate::compiler::text::expressions::shared_name;
use crate::compiler::text::values::{Expr, Precedence};

pub(super) fn operation(p: &mut Printer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    p.dialect.needs_derivatives |= inst.takes_derivatives();
    let name = match inst.op {
        FRem => return p.binary("%", Precedence::Product, inst),
        LogicalAnd => return p.binary("&", Precedence::Loose, inst),
        LogicalOr => return p.binary("|", Precedence::Loose, inst),
        Bitcast => &format!("bitcast<{}>", p.type_name(inst.ty)),
        ExtInst => &inst.math().and_then(math_name).unwrap_or_else(|| p.unsupported(inst.math()).to_owned()),
        ArrayLength => return array_length(p, inst),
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
        _ if inst.ray_query().is_some() => return ray_queries::property(p, inst),
        _ if inst.is_subgroup() => return subgroup(p, inst),
        _ if inst.image().is_some() => return Expr::primary(textures::operation(p, inst)),
        other => p.unsupported(other),
    };
    p.call(name, &inst.args)
}

fn array_length(p: &mut Printer<'_>, inst: &Inst) -> Expr {
    let View::ArrayLength { block, member } = inst.view() else { unreachable!("the opcode has been matched") };
    let mut array = p.place(block).0;
    p.push_part(&mut array, p.module.pointee(block), member);
    let length = format!("arrayLength(&{array})");
    Expr::primary(if p.module.numeric(inst.ty).0.is_signed() { format!("i32({length})") } else { length })
}

fn math_name(function: Math) -> Option<String> {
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
        _ => return shared_name(function),
    };
    Some(own.to_owned())
}

fn subgroup(p: &mut Printer<'_>, inst: &Inst) -> Expr {
    use Op::*;
    let View::Subgroup { value: Some(value), lane, operation, .. } = inst.view() else {
        return Expr::primary(p.unsupported(inst.op).to_owned());
    };
    p.enable(WgslFeature::Subgroups);
    let constant_lane = lane.and_then(|lane| p.module.index(lane));
    let is_inclusive = operation == Some(GroupOperation::InclusiveScan);
    let is_exclusive = operation == Some(GroupOperation::ExclusiveScan);
    let name = match (inst.op, lane, constant_lane) {
        (GroupNonUniformQuadSwap, _, Some(0)) => return p.call("quadSwapX", &[value]),
        (GroupNonUniformQuadSwap, _, Some(1)) => return p.call("quadSwapY", &[value]),
        (GroupNonUniformQuadSwap, _, Some(2)) => return p.call("quadSwapDiagonal", &[value]),
        (GroupNonUniformQuadBroadcast, _, Some(0..4)) => "quadBroadcast",
        // WGSL takes only a constant lane.
        (GroupNonUniformQuadBroadcast, Some(lane), _) => {
            let value = p.named(value);
            let all = [0, 1, 2, 3].map(|lane| format!("quadBroadcast({value}, {lane}u)"));
            return Expr::primary(format!("array({})[{}]", all.join(", "), p.index(lane)));
        }
        (GroupNonUniformBroadcast, _, Some(..MAX_SUBGROUP_SIZE)) => "subgroupBroadcast",
        (GroupNonUniformBroadcast | GroupNonUniformShuffle, ..) => "subgroupShuffle",
        (GroupNonUniformBroadcastFirst, ..) => "subgroupBroadcastFirst",
        (GroupNonUniformShuffleXor, ..) => "subgroupShuffleXor",
        (GroupNonUniformShuffleUp, ..) => "subgroupShuffleUp",
        (GroupNonUniformShuffleDown, ..) => "subgroupShuffleDown",
        (GroupNonUniformAll, ..) => "subgroupAll",
        (GroupNonUniformAny, ..) => "subgroupAny",
        (GroupNonUniformBallot, ..) => "subgroupBallot",
        (GroupNonUniformIAdd | GroupNonUniformFAdd, ..) if is_inclusive => "subgroupInclusiveAdd",
        (GroupNonUniformIAdd | GroupNonUniformFAdd, ..) if is_exclusive => "subgroupExclusiveAdd",
        (GroupNonUniformIAdd | GroupNonUniformFAdd, ..) => "subgroupAdd",
        (GroupNonUniformIMul | GroupNonUniformFMul, ..) if is_inclusive => "subgroupInclusiveMul",
        (GroupNonUniformIMul | GroupNonUniformFMul, ..) if is_exclusive => "subgroupExclusiveMul",
        (GroupNonUniformIMul | GroupNonUniformFMul, ..) => "subgroupMul",
        (GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin, ..) => "subgroupMin",
        (GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax, ..) => "subgroupMax",
        (GroupNonUniformBitwiseAnd, ..) => "subgroupAnd",
        (GroupNonUniformBitwiseOr, ..) => "subgroupOr",
        (GroupNonUniformBitwiseXor, ..) => "subgroupXor",
        (other, ..) => p.unsupported(other),
    };
    p.call(name, &[value].into_iter().chain(lane).collect_vec())
}

pub(super) fn effect(p: &mut Printer<'_>, inst: &Inst) {
    match inst.view() {
        View::ControlBarrier { semantics, .. } => barrier(p, semantics),
        View::Atomic { pointer, value, comparator } => atomics::print(p, inst, pointer, value, comparator),
        _ if matches!(inst.op, Op::Kill | Op::DemoteToHelperInvocation) => p.put("discard;"),
        _ if inst.ray_query().is_some() => ray_queries::step(p, inst),
        _ if inst.op == Op::ImageWrite => {
            let call = textures::operation(p, inst);
            p.finish_effect(inst, &call);
        }
        _ => _ = p.unsupported(inst.op),
    }
}

/// Each kind of memory has a barrier of its own, which is left out if the module can write no such memory.
fn barrier(p: &mut Printer<'_>, semantics: ValueId) {
    let semantics = MemorySemantics::from_bits_truncate(p.module.index(semantics).unwrap_or(0));
    let (mut has_buffers, mut has_textures) = (false, false);
    for resource in p.module.globals.iter().filter_map(|&id| p.context.resource(p.module, id)) {
        has_buffers |= matches!(resource.kind, ResourceKind::Buffer { storage: Some(Access::ReadWrite), .. });
        has_textures |= matches!(resource.kind, ResourceKind::StorageTexture { access: Access::ReadWrite, .. });
    }
    if has_buffers && semantics.contains(MemorySemantics::UNIFORM_MEMORY) {
        p.put("storageBarrier();");
    }
    if has_textures && semantics.contains(MemorySemantics::IMAGE_MEMORY) {
        p.put("textureBarrier();");
    }
    p.put("workgroupBarrier();");
}
