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

/// What generated code keeps of a program for hot reload, which is nothing without that feature.
#[doc(hidden)]
#[macro_export]
macro_rules! __reload {
    ($recipe:expr) => {
        ::core::option::Option::None
    };
}
