//! Pipelines, bind groups and typed buffers for wgpu.

mod buffer;
mod features;
mod group;
mod layout;
mod limits;
mod pass;
mod push;
mod readback;
mod release;
mod shaders;

pub use self::buffer::{Buffer, BufferBinding, Counted};
pub use self::group::{Bind, Entries, create_group};
pub use self::layout::GroupLayout;
pub use self::pass::{DrawPass, Pass};
pub use self::push::PushBuffer;
pub use self::readback::{ReadError, Readback};
pub use self::release::wgpu;
pub use self::shaders::Shaders;
#[doc(hidden)]
pub use crate::{__bind_group as bind_group, __bindings as bindings};
