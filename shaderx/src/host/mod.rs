//! What generated code is made of: the types of buffer contents, and descriptions of programs.
//!
//! Generated modules hold data only. The logic is here, once.

mod constant;
mod data;
#[cfg(feature = "wgpu")]
pub mod gpu;
mod macros;
pub mod metal;
mod pairs;
mod program;
pub mod shape;
mod vertex;

pub use self::constant::{Constant, Value};
pub use self::data::{F16, Mat2, Mat3, Mat4, Matrix, Padded, PaddedArray, Padding, RuntimeSized};
pub use self::pairs::{DEPTH_ONLY, Fits, HalfPaired, Unpaired};
pub use self::program::{EntryPoint, Module, NotBuilt, PipelineLayout, Program, Stage, Stages};
pub use self::vertex::{VertexAttribute, VertexBuffer, VertexFormat};
#[doc(hidden)]
pub use crate::{
    __pipeline_layout as pipeline_layout, __plain_struct as plain_struct, __runtime_sized as runtime_sized,
    __vertex_buffer as vertex_buffer, __with_wgpu as with_wgpu,
};
