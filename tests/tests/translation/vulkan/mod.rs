//! The target `spirv`.

mod cases;
mod stages;
