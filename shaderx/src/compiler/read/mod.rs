//! The readers: one folder for each language, each of which returns an [`Input`](super::input::Input).
//!
//! Only here is source text looked at, or an outside compiler known by its habits.

mod binary;
mod columns;
pub(crate) mod comments;
mod comparison_samplers;
mod file_name;
mod generated;
pub(crate) mod glsl;
mod glsl_constants;
mod includes;
pub(crate) mod job;
pub(crate) mod lexer;
mod opengl;
mod preprocessor;
pub(crate) mod slang;
mod spaces;
pub(crate) mod spirv;
#[cfg_attr(not(feature = "compiler"), path = "without_wgsl.rs")]
pub(crate) mod wgsl;

pub use self::binary::{Binary, Declarations};
pub use self::file_name::{FileName, Language};
pub use self::generated::Generated;
pub use self::job::{GlslDialect, Job, MatrixOrder, Outcome, Packing};
