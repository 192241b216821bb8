//! Compiles a package's shaders to Metal and WGSL, with Rust types whose bytes are right on both.
//!
//! ```no_run
//! // build.rs
//! shaderx_build::build();
//! ```
//!
//! `shaderx::include_shader!` then brings the results into the crate. Settings are read from
//! `[package.metadata.shaderx]` in `Cargo.toml`, and [`Builder`] takes the same ones in code.
//!
//! | Feature | Effect |
//! |---|---|
//! | `wgsl-in` | Reads `.wgsl` files. It is on by default. Without it the first build is faster, and WGSL is still written. |
//! | `shaderc` | Links the shaderc library, so that GLSL needs no `glslc` program. |
//! | `wesl` | Reads `.wesl` files. |
//! | `cli` | Builds the `shaderx` command line. |

mod builder;
mod cache;
mod cargo;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod codegen;
mod discover;
mod files;
mod metallib;
mod names;
mod package;
mod plan;
mod prebuilt;
mod report;
mod settings;
mod variants;

pub use shaderx::compiler::driver::{GlslDialect, MatrixOrder, Packing};
pub use shaderx::compiler::model::{Stage, StorageFormat};
pub use shaderx::compiler::{Diagnostic, Location, ResourceOptions, Target, WgslDialect};

pub use self::builder::Builder;
pub use self::codegen::{AttributeSettings, Vectors};
pub use self::package::Summary;
pub use self::report::Report;
pub use self::settings::Value;

/// Compiles the package's shaders with the settings in its `Cargo.toml`. Call it from `build.rs`.
///
/// If any shader is wrong, this prints the errors of all of them and fails the build.
pub fn build() {
    Builder::new().build();
}
