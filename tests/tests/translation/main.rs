//! Right or refused: the cases under `cases/`, random programs and mutated SPIR-V.
//!
//! `CASE=text` runs only the cases whose file name contains `text`.

mod before_and_after;
mod cases;
mod compute;
mod debug_info;
mod exceptions;
mod graphics;
mod limits;
mod memory_order;
mod metal;
mod mutation;
mod names;
mod passes;
mod promises;
mod random;
mod sources;
mod vulkan;
