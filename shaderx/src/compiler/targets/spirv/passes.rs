//! The passes that make a module fit Vulkan, in order.

use super::{descriptors, memory_model, older_forms, samplers, stage_io};
use crate::compiler::Options;
use crate::compiler::passes::{Context, TargetPass, dead_code, interface, support, workgroup_zeroing};

pub(super) const PASSES: &[TargetPass] = &[
    ("support", |module, context| support::check(module, context)),
    // It can add a built-in input, and so comes before `interface`.
    ("workgroup-zeroing", |module, _| workgroup_zeroing::run(module)),
    // `flip-y` takes Vulkan's clip space to the other targets'.
    ("interface", |module, context| {
        interface::run(module, &Context { options: &Options { flip_y: false, ..context.options.clone() }, ..*context })
    }),
    ("stage-io", |module, context| stage_io::run(module, context)),
    ("bindings", |module, context| descriptors::bind(module, context)),
    ("combined-samplers", |module, _| samplers::run(module)),
    ("memory-model", |module, _| memory_model::run(module)),
    ("older-forms", |module, _| older_forms::run(module)),
    ("inactive", |module, _| dead_code::remove_inactive(module)),
];
