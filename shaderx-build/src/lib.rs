//! Compiles shaders for Metal and WGSL from a build script.
