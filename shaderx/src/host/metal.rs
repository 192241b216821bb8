//! What only a Metal host needs: compile options, the members of argument buffers, and what must be resident for them.

use super::shape::Shape;
use super::{Stage, Stages};
use crate::ShaderLayout;

/// What `MTLCompileOptions` must say for some code to keep its meaning, beside the language version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "compiler-core", derive(serde::Serialize, serde::Deserialize))]
pub struct CompileOptions {
    /// Whether fast math may stay on. If not, set `mathMode` to safe, or `fastMathEnabled` to false:
    /// the code has `precise` arithmetic, or expects a NaN or an infinity.
    pub fast_math: bool,
    /// The value for `preserveInvariance`. The code has an invariant position.
    pub preserve_invariance: bool,
}

impl CompileOptions {
    /// Metal's own defaults.
    pub const DEFAULT: Self = Self { fast_math: true, preserve_invariance: false };

    /// Whether code that asks for `other` keeps its meaning under these options.
    pub const fn satisfies(self, other: Self) -> bool {
        (other.fast_math || !self.fast_math) && (self.preserve_invariance || !other.preserve_invariance)
    }
}

impl<W, M, const CLASS: usize> Stage<W, M, CLASS> {
    /// The value for `MTLComputePipelineDescriptor.maxTotalThreadsPerThreadgroup`.
    ///
    /// A kernel of a fixed size states this itself. If constants set the size, ask the
    /// [`specialized`](Self::specialized) stage, or the pipeline may allow too few threads.
    pub const fn max_total_threads_per_threadgroup(&self) -> usize {
        let [x, y, z] = self.workgroup_size;
        x as usize * y as usize * z as usize
    }
}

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
