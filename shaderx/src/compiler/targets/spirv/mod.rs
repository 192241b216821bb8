//! SPIR-V for Vulkan.
//!
//! The IR is SPIR-V already, so this target has no printer. Its passes undo what the shared ones did for
//! languages that lack something, and it works out what the module asks of a device.

mod block_layout;
mod capabilities;
mod decorations;
mod descriptors;
mod memory_model;
mod older_forms;
mod passes;
mod requirements;
mod samplers;
mod stage_io;

use self::requirements::Requirements;
use super::backend::Backend;
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::ir::Module;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Code, Spirv};
use crate::compiler::passes::{Context, Runner};
use crate::compiler::spirv::{self, Header};

/// Vulkan takes the linker's bindings and the source's names as they are.
pub(super) const BACKEND: Backend = Backend { capabilities: capabilities::CAPABILITIES, bind: |_, _, _| {}, translate };

fn translate(mut module: Module, context: &Context<'_>, runner: &mut Runner<'_>, code: &mut Code) {
    let sources = module.sources.clone();
    code.spirv = Some(catch_panic(sources.path(), || {
        if let Some(refusal) = &context.facts.incomplete {
            return Err(refusal.clone());
        }
        // Before the passes, which remove what is not used.
        let descriptors = descriptors::of(&module, context);
        runner.run(passes::PASSES, &mut module, context)?;
        let requirements = Requirements::of(&module, context)?;
        let header = Header {
            minor_version: requirements.minor_version,
            capabilities: requirements.capabilities.iter().copied().collect_vec(),
            extensions: requirements.spirv_extensions(),
            decorations: decorations::of(&module, context),
            has_names: context.options.debug_info,
            has_lines: context.options.debug_info,
        };
        Ok(Spirv {
            words: spirv::encode_with(&module, &header),
            vulkan_version: requirements.vulkan_version(),
            extensions: requirements.device_extensions(),
            features: requirements.device_features(),
            descriptors,
        })
    }));
}
