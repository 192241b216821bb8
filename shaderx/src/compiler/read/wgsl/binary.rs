//! Has naga write SPIR-V, and turns the marks and placeholders in it into what they stand for.

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;
use naga::{ArraySize, TypeInner};
use rspirv::spirv::{Capability, Decoration, Op};
use rustc_hash::FxHashMap;

use super::arguments::STAND_IN;
use super::lines::{Mark, Marks};

const HEADER_WORDS: usize = 5;

/// What naga may use. It spells packed dot products out because they are not listed.
#[rustfmt::skip]
const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        AtomicFloat32AddEXT, ClipDistance, DerivativeControl, DrawParameters, Float16, Float64, FragmentBarycentricKHR,
        Geometry, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformQuad,
        GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformVote, Image1D, ImageQuery, Int16, Int64,
        Int64Atomics, Int64ImageEXT, MultiView, RayQueryKHR, SampleRateShading, Sampled1D, SampledCubeArray, Shader,
        ShaderNonUniform, StorageImageExtendedFormats, StorageImageWriteWithoutFormat,
    ]
};

/// `ids` has the id of each override.
pub(super) fn write(
    module: &naga::Module,
    info: &ModuleInfo,
    marks: &Marks,
    ids: &[u32],
) -> Result<Vec<u32>, spv::Error> {
    let (text, clamp) = (marks.blank_text(), BoundsCheckPolicy::Restrict);
    // Only the host knows how long an unsized array of resources is.
    let is_unsized = |ty: &naga::Type| matches!(ty.inner, TypeInner::BindingArray { size: ArraySize::Dynamic, .. });
    let resources =
        if module.types.iter().any(|(_, ty)| is_unsized(ty)) { BoundsCheckPolicy::Unchecked } else { clamp };
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        debug_info: Some(spv::DebugInfo { source_code: &text, file_name: "", language: spv::SourceLanguage::WGSL }),
        bounds_check_policies: BoundsCheckPolicies {
            index: clamp,
            buffer: clamp,
            image_load: clamp,
            binding_array: resources,
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        capabilities: Some(CAPABILITIES.iter().copied().collect()),
        force_loop_bounding: false,
        emit_int_div_checks: true,
        ..spv::Options::default()
    };
    Ok(patch(&spv::write_vec(module, info, &options, None)?, marks, ids))
}

fn patch(words: &[u32], marks: &Marks, ids: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let (mut annotations, mut code) = (header.to_vec(), Vec::with_capacity(words.len()));
    let (mut scalar_types, mut ids, mut last_result) = (Vec::new(), ids.iter(), None);
    // For each variable that stands in for a part, the pointer to that part.
    let (stand_in, mut parts, mut last_loaded) = (string(STAND_IN), FxHashMap::default(), 0);
    while let [first, ..] = *rest {
        let (instruction, after) = rest.split_at(first as usize >> 16);
        let op = Op::from_u32(first & 0xffff).unwrap_or(Op::Nop);
        match (op, &instruction[1..]) {
            (Op::Source | Op::SourceContinued, _) => {}
            (Op::Line, &[file, _, column]) => match (marks.read(column), last_result) {
                (Mark::Line(line), _) => push(&mut code, Op::Line, &[file, line, 0]),
                (Mark::Name(name), Some(id)) => push(&mut annotations, Op::Name, &[vec![id], string(name)].concat()),
                (Mark::Name(_), None) => {}
            },
            (Op::ConstantComposite, &[ty, id, _]) if scalar_types.iter().any(|&(scalar, _)| scalar == ty) => {
                push(
                    &mut annotations,
                    Op::Decorate,
                    &[id, Decoration::SpecId as u32, ids.next().copied().unwrap_or(0)],
                );
                if scalar_types.contains(&(ty, Op::TypeBool)) {
                    push(&mut code, Op::SpecConstantFalse, &[ty, id]);
                } else {
                    // One, so that an override without a default can be a length.
                    push(&mut code, Op::SpecConstant, &[ty, id, 1]);
                }
            }
            (Op::Name, &[id, ref name @ ..]) if name == stand_in => _ = parts.insert(id, id),
            (Op::Load, &[_, _, pointer, ..]) => {
                last_loaded = pointer;
                code.extend_from_slice(instruction);
            }
            (Op::Store, &[id, ..]) if !parts.is_empty() && parts.contains_key(&id) => _ = parts.insert(id, last_loaded),
            (Op::FunctionCall, operands) if !parts.is_empty() => {
                push(&mut code, op, &Vec::from_iter(operands.iter().map(|id| *parts.get(id).unwrap_or(id))));
            }
            (Op::TypeBool | Op::TypeInt | Op::TypeFloat, &[id, ..]) => {
                scalar_types.push((id, op));
                code.extend_from_slice(instruction);
            }
            _ => code.extend_from_slice(instruction),
        }
        last_result = instruction.get(2).copied().filter(|_| !matches!(op, Op::Line | Op::Store));
        rest = after;
    }
    annotations.append(&mut code);
    annotations
}

fn push(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | op as u32);
    words.extend_from_slice(operands);
}

fn string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
