//! Compiles shaders for Metal and WGSL from a build script.

pub mod codegen;
