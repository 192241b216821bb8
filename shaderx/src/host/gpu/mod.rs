//! Pipelines, bind groups and typed buffers for wgpu.

mod buffer;
mod group;
mod needs;
mod pass;
mod shaders;

pub use wgpu;

pub use self::buffer::{Buffer, BufferBinding};
pub use self::group::{
    Bind, GroupLayout, acceleration_structure_entry, array_entry, buffer_entry, external_texture_entry, sampler_entry,
    storage_texture_entry, texture_entry,
};
pub use self::pass::Pass;
pub use self::shaders::Shaders;
#[doc(hidden)]
pub use crate::__bind_group as bind_group;
