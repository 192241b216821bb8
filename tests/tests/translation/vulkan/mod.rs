//! The target `spirv`.

mod cases;
