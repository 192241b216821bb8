//! Runs one workload twice on the software driver: as raw SPIR-V through Vulkan, and as WGSL
//! through wgpu. Everything that is bound follows from the reflection.

mod buffer;
mod compare;
mod texture;
pub mod vulkan;
pub mod webgpu;
mod workload;

pub use self::buffer::{Leaf, fill, leaves};
pub use self::compare::Readback;
pub use self::workload::{Content, Workload};
