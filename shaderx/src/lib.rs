//! Write a shader once; get Metal, WGSL and Rust structs whose bytes are right on both.
#![cfg_attr(not(any(feature = "compiler-core", wgpu)), no_std)]

extern crate alloc;

#[cfg(feature = "compiler-core")]
pub mod compiler;
pub mod host;
pub mod layout;
#[cfg(feature = "hot-reload")]
pub mod reload;

pub use bytemuck;
pub use shaderx_macros::{ShaderLayout, include_shader};

pub use self::host::shape::ShaderLayout;

/// What generated code keeps of a program for hot reload, which is nothing without that feature.
#[cfg(not(feature = "hot-reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __reload {
    ($recipe:expr) => {
        ::core::option::Option::None
    };
}

/// What generated code keeps of a program for hot reload: where the package is, and how it was built.
#[cfg(feature = "hot-reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __reload {
    ($blueprint:expr) => {
        ::core::option::Option::Some(::core::concat!(
            ::core::include_str!(::core::concat!(::core::env!("OUT_DIR"), "/shaderx/places.json")),
            $blueprint
        ))
    };
}
