//! The GLSL of OpenGL, OpenGL ES and WebGL.
//!
//! shaderc makes SPIR-V only from the newer versions. So the shader is preprocessed as its own
//! version says, and its tokens are rewritten as Vulkan's GLSL 4.60, each on its own line:
//!
//! | Step | Rewrites |
//! |---|---|
//! | `built_ins` | what Vulkan lacks or calls otherwise, such as `gl_FragColor` and `texture2D` |
//! | `names` | the user's names that have become keywords or built-in functions |
//! | `subroutines`, `counters` | subroutine uniforms and atomic counters |
//! | `opaque_members` | samplers in structs |
//! | `interface` | attributes, varyings, loose uniforms and the layouts of blocks |
//! | `variables` | variables that start as zero, and constants that shaderc cannot compute |
//!
//! When the binary is read, perhaps from a `prebuilt` folder, `apply` finishes the work on the IR.
//! What takes the whole program, such as the one block of loose uniforms, is in `link/opengl`.

mod apply;
mod built_ins;
mod counters;
mod interface;
mod names;
mod opaque_members;
mod outline;
mod subroutines;
mod variables;
mod version;

use serde::{Deserialize, Serialize};

pub(crate) use self::apply::read;
pub(crate) use self::names::as_written;
use self::outline::Outline;
use super::preprocessor::{Edits, Files, Token, spell};
use crate::compiler::Diagnostic;
use crate::compiler::input::FragCoordLayout;
use crate::compiler::model::Stage;

/// What the source says and the SPIR-V does not. A `prebuilt` folder stores it, so a later release must still read it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declarations {
    /// The uniforms, blocks, inputs and outputs, in the order of the source.
    variables: Vec<Variable>,
    frag_coord: FragCoordLayout,
    maps_depth: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Variable {
    /// What the compiler was told to call it, or for a block the block.
    name: String,
    /// The user wrote its location or its binding.
    is_numbered: bool,
}

/// A shader in Vulkan's GLSL.
pub(crate) struct Rewritten {
    pub text: String,
    pub declarations: Declarations,
}

/// `file_name` says what the compiler is to call each of the `files`.
pub(crate) fn rewrite(
    files: &mut Files<'_>,
    stage: Stage,
    file_name: &dyn Fn(usize) -> String,
) -> Result<Rewritten, Vec<Diagnostic>> {
    let (version, preprocessed) = version::preprocess(files).map_err(|error| vec![error])?;
    if !preprocessed.complaints.is_empty() {
        return Err(preprocessed.complaints);
    }
    let mut text = "#version 460\n".to_owned();
    for (_, words) in &preprocessed.directives {
        if version::is_for_compiler(words, stage) {
            let at = words[0].at;
            text += &format!("#line {} \"{}\"\n#{}\n", at.line, file_name(at.file), spell(words));
        }
    }

    let mut source = Source::new(files, built_ins::declare(preprocessed.tokens, stage)).map_err(|error| vec![error])?;
    let declarations = source.rewrite(version, stage).map_err(|error| vec![error])?;
    Edits::default().print(&source.outline.tokens, file_name, &mut text);
    Ok(Rewritten { text, declarations })
}

/// The shader as the steps so far have left it.
struct Source<'f, 'j> {
    files: &'f Files<'j>,
    outline: Outline,
}

impl<'f, 'j> Source<'f, 'j> {
    fn new(files: &'f Files<'j>, tokens: Vec<Token>) -> Result<Self, Diagnostic> {
        Ok(Self { files, outline: Outline::of(tokens).map_err(|unbalanced| unbalanced.error(files))? })
    }

    fn rewrite(&mut self, version: version::Version, stage: Stage) -> Result<Declarations, Diagnostic> {
        self.apply(&names::protect(&self.outline, version))?;
        self.apply(&built_ins::respell(&self.outline, stage))?;
        self.apply(&subroutines::lower(&self.outline))?;
        self.apply(&counters::lower(&self.outline))?;
        self.apply(&opaque_members::take_out(&self.outline))?;

        let mut edits = variables::respell(&self.outline, version);
        let interface::Interface { variables, frag_coord } = interface::respell(self, stage, &mut edits)?;
        self.apply(&edits)?;
        Ok(Declarations { variables, frag_coord, maps_depth: !self.files.job.depth_from_zero })
    }

    fn apply(&mut self, edits: &Edits) -> Result<(), Diagnostic> {
        if !edits.is_empty() {
            *self = Self::new(self.files, edits.apply(&self.outline.tokens))?;
        }
        Ok(())
    }

    fn error(&self, token: usize, message: impl Into<String>) -> Diagnostic {
        self.files.error(self.outline.tokens[token].at, message)
    }
}

/// Whether a list of words, with a space between each two, has this one.
fn is_listed(list: &str, word: &str) -> bool {
    list.contains(word) && list.split(' ').any(|listed| listed == word)
}
