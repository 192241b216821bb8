//! The passes that make a module fit Metal, in order.

use super::limits;
use crate::compiler::model::MslSlot;
use crate::compiler::passes::memory::BlockRules;
use crate::compiler::passes::{
    TargetPass, added_buffers, barriers, coherence, cube_gradients, dead_code, discard, interface, kernel_derivatives,
    math, memory, operators, precise, resource_arrays, simd_groups, subgroups, support, textures, workgroup_zeroing,
};

pub(super) const PASSES: &[TargetPass] = &[
    // First, so that a refusal names what the user wrote and not what a pass made of it.
    ("support", |module, context| {
        support::check(module, context)?;
        limits::check(module, context)
    }),
    // Before the passes that take derivatives and subgroup operations apart.
    ("discard", |module, _| discard::run(module, &DISCARD)),
    // These can add built-in inputs, and so come before `interface`.
    ("textures", |module, context| textures::run(module, context, &TEXTURES)),
    ("kernel-derivatives", kernel_derivatives::run),
    ("cube-gradients", |module, _| cube_gradients::run(module)),
    ("subgroups", subgroups::run),
    ("simd-groups", |module, _| simd_groups::run(module)),
    ("coherence", coherence::run),
    ("barriers", barriers::run),
    ("workgroup-zeroing", |module, _| workgroup_zeroing::run(module)),
    ("added-buffers", |module, context| {
        added_buffers::read_draw_index(module, context)?;
        added_buffers::read_buffer_sizes(module, context)
    }),
    ("interface", interface::run),
    ("resource-arrays", |module, context| resource_arrays::run(module, context, &RESOURCE_ARRAYS)),
    // Before `math`, which takes some operations apart.
    ("precise", precise::run),
    ("math", |module, _| math::run(module, &MATH)),
    ("memory", |module, context| memory::run(module, context, &MEMORY)),
    // After all that emits arithmetic.
    ("operators", |module, _| operators::run(module, &OPERATORS)),
    ("inactive", |module, _| dead_code::remove_inactive(module)),
];

/// Apple's GPUs do not always hold back the stores of a discarded fragment.
const DISCARD: discard::Config = discard::Config { lets_stores_through: true, may_kill: false };

const TEXTURES: textures::Config =
    textures::Config { fetched_from_framebuffer: |resource| matches!(resource.msl, Some(MslSlot::Color(_))) };

/// Outside an argument buffer, only textures and samplers come in arrays.
const RESOURCE_ARRAYS: resource_arrays::Config =
    resource_arrays::Config { must_split: |resource| matches!(resource.msl, Some(MslSlot::Buffer(_))) };

const MATH: math::Config = math::Config {
    has_angle_conversions: false,
    has_integer_sign: false,
    // Its `%` is undefined for negative operands.
    has_signed_remainder: false,
    has_bitcast_between_widths: true,
};

const MEMORY: memory::Config = memory::Config {
    has_atomic_types: false,
    has_packed_vectors: true,
    stores_may_write_padding: true,
    // Some of Apple's compilers crash on one.
    has_workgroup_booleans: false,
    uniforms: BlockRules::Natural,
    push_constants: BlockRules::Natural,
};

/// Signed overflow is undefined, as it is in C++.
const OPERATORS: operators::Config =
    operators::Config { signed_integers_wrap: false, selects_vectors_by_scalar: false, not_equal_is_unordered: true };
