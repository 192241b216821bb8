//! The macros of shaderx. Use them through that crate.
