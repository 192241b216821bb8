//! The members of Metal 3 argument buffers, and what must be resident for them.

use super::Stages;
use super::shape::Shape;
use crate::ShaderLayout;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub u64);

        // SAFETY: a transparent wrapper of an integer.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl bytemuck::Pod for $name {}

        impl ShaderLayout for $name {
            const SHAPE: &'static Shape = u64::SHAPE;
        }
    )*};
}

handles! {
    /// A buffer's `gpuAddress`, plus any offset into it.
    BufferAddress
    /// A texture's `gpuResourceID`.
    TextureId
    /// A sampler state's `gpuResourceID`. Its descriptor must set `supportArgumentBuffers`.
    SamplerId
    /// An instance acceleration structure's `gpuResourceID`.
    AccelerationStructureId
}

/// How a shader uses a resource. `as usize` gives the raw value of `MTLResourceUsage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// It reads or samples.
    Read = 1,
    /// It writes.
    Write = 2,
    /// It does both.
    ReadWrite = 3,
}

/// A member of an argument buffer whose buffers or textures need `useResource`.
///
/// For an unsized array, that goes for its elements, and the buffer of their ids is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resident {
    /// The name of the Rust field.
    pub field: &'static str,
    /// The field's offset.
    pub offset: usize,
    /// How many resources it holds. `None` for an unsized array.
    pub count: Option<usize>,
    /// How they are used.
    pub usage: Usage,
    /// The stages that declare them.
    pub stages: Stages,
}
