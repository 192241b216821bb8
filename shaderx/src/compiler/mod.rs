//! Sources in, code and reflection out. Nothing here knows of Cargo.

mod back;
mod built_ins;
mod diagnostic;
pub mod front;
mod legalize;
mod link;
pub mod model;
mod options;
mod pipeline;
mod reflect;
mod spirv;

use std::path::Path;
use std::sync::Arc;

pub use self::diagnostic::{Diagnostic, Location};
pub use self::options::{Options, ResourceOptions, Target};
pub use self::pipeline::{trace, translate, translate_without};

/// A shader that has been read, with one or more entry points.
#[derive(Clone, Debug)]
pub struct Module {
    spirv: spirv::Module,
    argument_buffers: Vec<u32>,
    wgsl: Option<Arc<front::wgsl::Source>>,
}

impl Module {
    /// Reads SPIR-V in either byte order. Errors point at the lines in its debug information, or
    /// else at `path`.
    ///
    /// # Errors
    /// If it is not valid, or uses what no target has.
    pub fn from_spirv(bytes: &[u8], path: &Path) -> Result<Self, Diagnostic> {
        let spirv = pipeline::guarded(path, || spirv::Module::parse(bytes, path))?;
        Ok(Self { spirv, argument_buffers: Vec::new(), wgsl: None })
    }

    /// Reads WGSL. The WGSL target gets this text, and Metal gets code with WGSL's guarantees.
    ///
    /// Deeply nested text needs a large stack, such as [`front::compile`] gives its threads.
    ///
    /// # Errors
    /// If it is not valid, or uses what no target has.
    pub fn from_wgsl(text: &str, path: &Path) -> Result<Self, Vec<Diagnostic>> {
        let (spirv, source) = pipeline::guarded(path, || front::wgsl::read(text, path)).map_err(|error| vec![error])?;
        Ok(Self { spirv, argument_buffers: Vec::new(), wgsl: Some(Arc::new(source)) })
    }

    /// Makes these descriptor sets Metal argument buffers, whatever the options say.
    #[must_use]
    pub fn with_argument_buffers(mut self, sets: &[u32]) -> Self {
        self.argument_buffers.extend(sets);
        self
    }
}
