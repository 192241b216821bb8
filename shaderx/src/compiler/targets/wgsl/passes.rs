//! The passes that make a module fit WGSL, in order.

use super::capabilities::{MAX_ARRAY_CONSTRUCTOR, MAX_PARAMETERS, MAX_VALUE_BYTES};
use super::{limits, sample_position, wgpu_dialect};
use crate::compiler::ir::Module;
use crate::compiler::passes::memory::BlockRules;
use crate::compiler::passes::{
    Context, Result, TargetPass, added_buffers, barriers, dead_code, discard, flat_workgroups, interface, large_copies,
    long_arrays, long_parameter_lists, math, memory, memory_order, operators, precise, resource_arrays, subgroups,
    support, textures, uniformity, workgroup_zeroing,
};

pub(super) const PASSES: &[TargetPass] = &[
    // First, so that a refusal names what the user wrote and not what a pass made of it.
    ("support", |module, context| {
        check_support(module, context)?;
        sample_position::check(module, context)?;
        memory_order::check(module, context)?;
        wgpu_dialect::run(module, context)
    }),
    // Before the passes that take derivatives and subgroup operations apart.
    ("discard", |module, _| discard::run(module, &DISCARD)),
    // These three can add built-in inputs, and so come before `interface`.
    ("textures", |module, context| textures::run(module, context, &TEXTURES)),
    ("subgroups", subgroups::run),
    // naga allows subgroup ids only in a workgroup of one dimension. `subgroups` may ask for them.
    ("flat-workgroups", flat_workgroups::run),
    ("barriers", |module, context| {
        // WGSL zeroes all workgroup memory unasked.
        workgroup_zeroing::take_initializers(module);
        barriers::run(module, context)
    }),
    ("added-buffers", added_buffers::read_draw_parameters),
    ("interface", interface::run),
    ("resource-arrays", |module, context| resource_arrays::run(module, context, &RESOURCE_ARRAYS)),
    // Before `math`, which takes some operations apart.
    ("precise", precise::run),
    ("math", |module, _| math::run(module, &MATH)),
    ("large-copies", |module, context| large_copies::between_buffers(module, context, &LARGE_COPIES)),
    ("memory", |module, context| memory::run(module, context, &memory_config(context))),
    // Again after `memory`, which settles the types.
    ("large-copies", |module, context| large_copies::run(module, context, &LARGE_COPIES)),
    ("long-arrays", |module, _| long_arrays::run(module, &LONG_ARRAYS)),
    ("long-parameter-lists", |module, _| long_parameter_lists::run(module, &LONG_PARAMETER_LISTS)),
    // After all that emits arithmetic.
    ("operators", |module, _| operators::run(module, &OPERATORS)),
    // It must see the control flow and the variables that Tint will see.
    ("uniformity", uniformity::run),
    ("inactive", |module, _| dead_code::remove_inactive(module)),
];

/// naga compiles `discard` to `OpKill`.
const DISCARD: discard::Config = discard::Config { lets_stores_through: false, may_kill: true };

const TEXTURES: textures::Config = textures::Config { fetched_from_framebuffer: |_| false };

const RESOURCE_ARRAYS: resource_arrays::Config =
    resource_arrays::Config { must_split: |resource| !resource.is_binding_array };

const MATH: math::Config = math::Config {
    has_angle_conversions: true,
    has_integer_sign: true,
    has_signed_remainder: true,
    // WGSL has it, but naga does not.
    has_bitcast_between_widths: false,
};

const OPERATORS: operators::Config = operators::Config {
    signed_integers_wrap: true,
    selects_vectors_by_scalar: true,
    // naga and Tint both compile it as an ordered comparison.
    not_equal_is_unordered: false,
};

const LARGE_COPIES: large_copies::Config =
    large_copies::Config { max_bytes: MAX_VALUE_BYTES, max_converted_bytes: 1024 };

const LONG_ARRAYS: long_arrays::Config = long_arrays::Config { max_elements: MAX_ARRAY_CONSTRUCTOR };

/// The printer adds the stage's inputs that a function reads.
const LONG_PARAMETER_LISTS: long_parameter_lists::Config =
    long_parameter_lists::Config { max_parameters: MAX_PARAMETERS - 48 };

fn memory_config(context: &Context<'_>) -> memory::Config {
    memory::Config {
        has_atomic_types: true,
        has_packed_vectors: false,
        stores_may_write_padding: false,
        has_workgroup_booleans: true,
        uniforms: BlockRules::AlignedTo16,
        push_constants: if context.options.immediates { BlockRules::WithoutArrays } else { BlockRules::AlignedTo16 },
    }
}

/// Refuses what WebGPU lacks, whatever language the module came from.
pub(super) fn check_support(module: &Module, context: &Context<'_>) -> Result {
    support::check(module, context)?;
    limits::check(module, context)
}
