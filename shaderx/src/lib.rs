//! Write a shader once; get Metal, WGSL and Rust structs whose bytes are right on both.
#![cfg_attr(not(feature = "compiler"), no_std)]

#[cfg(feature = "wgpu")]
extern crate alloc;

#[cfg(feature = "compiler")]
pub mod compiler;
pub mod host;
pub mod layout;

pub use bytemuck;
pub use shaderx_macros::{ShaderLayout, include_shader};

pub use self::host::shape::ShaderLayout;
