//! Write a shader once; get Metal, WGSL and Rust structs whose bytes are right on both.
#![cfg_attr(not(feature = "compiler"), no_std)]

#[cfg(feature = "compiler")]
pub mod compiler;
pub mod layout;
