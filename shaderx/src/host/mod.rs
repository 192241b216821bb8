//! What generated code is made of: the types of buffer contents, and descriptions of programs.
//!
//! Generated modules hold data only. The logic is here, once.

mod binding;
mod constant;
mod data;
#[cfg(wgpu)]
pub mod gpu;
mod macros;
pub mod metal;
mod mixing;
mod pairs;
mod program;
mod resource;
pub mod shape;
mod stage;
mod vertex;
pub mod vulkan;

pub use self::binding::{Binding, BindingKind, BindsAs, Needs, PipelineLayout, Set};
pub use self::constant::{Constant, Value};
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use self::data::long_array;
pub use self::data::{F16, Mat2, Mat3, Mat4, Matrix, Padded, PaddedArray, Padding, RuntimeSized};
pub use self::pairs::{DEPTH_ONLY, Fits, HalfPaired, Unpaired};
pub use self::program::{Module, Origin, Program};
pub use self::resource::{Access, Dimension, SampleType, SamplerKind, StorageFormat};
pub use self::stage::{EntryPoint, NotBuilt, Stage, Stages};
pub use self::vertex::{VertexAttribute, VertexBuffer, VertexFormat};
#[doc(hidden)]
pub use crate::{
    __boxed_struct as boxed_struct, __check_type as check_type, __plain_struct as plain_struct,
    __pod_struct as pod_struct, __require_serde as require_serde, __runtime_sized as runtime_sized,
    __vertex_buffer as vertex_buffer, __with_wgpu as with_wgpu,
};
#[doc(hidden)]
pub use alloc::boxed::Box;

/// `==` for constants.
const fn same_text(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut index = 0;
    while index < a.len() && index < b.len() && a[index] == b[index] {
        index += 1;
    }
    index == a.len() && index == b.len()
}
