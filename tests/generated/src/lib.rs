//! Uses generated Rust as an app would, under the strictest lints that one might have.
//!
//! Stages that fit can be chosen:
//!
//! ```
//! use shaderx_generated_tests::shaders::link::*;
//! let _: shaderx::host::Program = scene::PROGRAM.with(scene::VS_SKY).with(scene::FS_SKY);
//! ```
//!
//! Those that do not fit cannot, nor two of one kind, nor a pair that fits in only some variants:
//!
//! ```compile_fail,E0277
//! use shaderx_generated_tests::shaders::link::*;
//! let _: shaderx::host::Program = scene::PROGRAM.with(scene::VS_SKY).with(scene::FS_RED);
//! ```
//!
//! ```compile_fail,E0277
//! use shaderx_generated_tests::shaders::link::*;
//! let _: shaderx::host::Program = scene::PROGRAM.with(scene::VS_SKY).with(scene::VS_SOLID);
//! ```
//!
//! ```compile_fail,E0277
//! use shaderx_generated_tests::shaders::link::*;
//! let _: shaderx::host::Program = baked::PROGRAM.with(baked::BAKE).with(baked::FRAGMENT);
//! ```
//!
//! ```compile_fail,E0277
//! use shaderx_generated_tests::shaders::link::*;
//! let _: shaderx::host::Program = fogged::PROGRAM.with(fogged::PLAIN).with(fogged::FRAGMENT);
//! ```
//!
//! Nor can a stage of a finished pair be replaced:
//!
//! ```compile_fail,E0308
//! use shaderx_generated_tests::shaders::link::*;
//! let _: shaderx::host::Program = scene::PROGRAM.with(scene::VS_SKY).with(scene::FS_SKY).with(scene::FS_RED);
//! ```
#![forbid(unsafe_code)]
#![warn(clippy::pedantic, unreachable_pub, unused_qualifications)]

/// Public, so that `missing_docs` applies.
pub mod shaders {
    shaderx::include_shader!("shaders");
}

/// Private and unused, so that `dead_code` would apply.
mod unused {
    shaderx::include_shader!("./shaders/shared/first.vert");
    shaderx::include_shader!("shaders/metal/");
}

#[cfg(test)]
mod tests {
    mod bindings;
    mod buffers;
    mod dialect;
    mod linking;
    mod metal;
    mod native;
    mod passthrough;
    mod programs;
    mod support;
}
