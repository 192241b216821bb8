//! Uses generated Rust as an app would, on each supported release of wgpu and glam:
//!
//! ```sh
//! cargo test -p shaderx-host-tests --lib --no-default-features --features wgpu-29
//! ```
//!
//! A pass takes the vertex buffers of its own layout, which may be another program's:
//!
//! ```
//! use shaderx::host::gpu::{Buffer, wgpu};
//! use shaderx_host_tests::shaders::vertices::*;
//! fn draw(pass: &mut wgpu::RenderPass, vertices: &Buffer<[mesh::Vertex]>) {
//!     borrowing::set_vertex_buffers(pass, vertices);
//! }
//! ```
//!
//! It does not take others, which it would read at the wrong stride:
//!
//! ```compile_fail,E0308
//! use shaderx::host::gpu::{Buffer, wgpu};
//! use shaderx_host_tests::shaders::vertices::*;
//! fn draw(pass: &mut wgpu::RenderPass, vertices: &Buffer<[mesh::Vertex]>) {
//!     positions::set_vertex_buffers(pass, vertices);
//! }
//! ```
//!
//! Two blocks do not stand for each other, even around equal arrays:
//!
//! ```compile_fail,E0277
//! use shaderx::host::gpu::{Buffer, BufferBinding};
//! use shaderx_host_tests::shaders::*;
//! fn bind(buffer: &Buffer<textures::loaded::Out>) -> BufferBinding<'_, lengths::bare::Lights> {
//!     buffer.binding()
//! }
//! ```
//!
//! A block that would overflow the stack cannot be made there:
//!
//! ```compile_fail,E0599
//! let grid = shaderx_host_tests::shaders::limits::big::Grid::default();
//! ```
#![warn(clippy::pedantic, unreachable_pub, unused_qualifications)]

// The same choice as shaderx makes.
#[cfg(all(feature = "wgpu-29", not(feature = "wgpu-30"), not(feature = "wgpu-31")))]
extern crate glam_0_32 as glam;
#[cfg(all(feature = "wgpu-30", not(feature = "wgpu-31")))]
extern crate glam_0_33 as glam;
#[cfg(all(feature = "wgpu-29", not(feature = "wgpu-30"), not(feature = "wgpu-31")))]
extern crate wgpu_29 as wgpu;
#[cfg(all(feature = "wgpu-30", not(feature = "wgpu-31")))]
extern crate wgpu_30 as wgpu;

pub mod own;

/// Public, so that `missing_docs` applies.
#[forbid(unsafe_code)]
pub mod shaders {
    shaderx::include_shader!("shaders");
}

#[cfg(test)]
mod tests {
    mod buffers;
    mod choice;
    mod gpu;
    mod limits;
    mod per_draw;
    mod textures;
    mod types;
    mod variants;
    mod vertices;
}
