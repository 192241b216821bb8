//! SPIR-V as it comes from an outside compiler.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{opengl, slang};
use crate::compiler::Diagnostic;
use crate::compiler::input::Input;

/// What an outside compiler made of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    /// The SPIR-V, little-endian.
    pub spirv: Vec<u8>,
    /// The descriptor sets that the source asks to have as Metal argument buffers.
    pub argument_buffers: Vec<u32>,
    /// What the source says besides. Vulkan's GLSL has none, nor has a `prebuilt` folder of format 1.
    pub declarations: Option<Declarations>,
}

/// What a shader's source says and its SPIR-V does not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Declarations {
    /// Of HLSL or Slang.
    Slang(slang::Declarations),
    /// Of OpenGL's GLSL.
    Opengl(opengl::Declarations),
}

impl Binary {
    pub(crate) fn from_glsl(spirv: Vec<u8>, declarations: Option<opengl::Declarations>) -> Self {
        Self { spirv, argument_buffers: Vec::new(), declarations: declarations.map(Declarations::Opengl) }
    }

    pub(crate) fn from_slang(compiled: slang::Compiled) -> Self {
        let slang::Compiled { spirv, argument_buffers, declarations } = compiled;
        Self { spirv, argument_buffers, declarations: Some(Declarations::Slang(declarations)) }
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Input, Diagnostic> {
        let mut input = match &self.declarations {
            Some(Declarations::Slang(declarations)) => slang::read(&self.spirv, declarations, path)?,
            Some(Declarations::Opengl(declarations)) => opengl::read(&self.spirv, declarations, path)?,
            None => super::spirv::read(&self.spirv, path)?,
        };
        super::glsl_constants::take(&mut input)?;
        input.facts.argument_buffers.clone_from(&self.argument_buffers);
        super::comparison_samplers::mark(&mut input.module);
        Ok(input)
    }

    /// Gives the files in the debug information the names that `rename` returns, and drops the
    /// copies of their text.
    #[must_use]
    pub fn with_file_names(self, rename: &dyn Fn(&str) -> Option<String>) -> Self {
        Self { spirv: super::spirv::with_file_names(&self.spirv, rename), ..self }
    }
}
