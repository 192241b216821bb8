//! What generated setters take, whichever kind of pass it is.

use super::wgpu;

/// What bind groups and push constants are set on: a render pass, compute pass or bundle encoder.
pub trait Pass {
    /// wgpu's method of that name.
    fn set_bind_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[wgpu::DynamicOffset]);

    /// wgpu's method of that name, from offset 0. `bytes` is cut or padded to `size`.
    fn set_immediates(&mut self, bytes: &[u8], size: usize);
}

macro_rules! passes {
    ($($pass:ident),*) => {$(
        impl Pass for wgpu::$pass<'_> {
            fn set_bind_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[wgpu::DynamicOffset]) {
                Self::set_bind_group(self, index, group, offsets);
            }

            fn set_immediates(&mut self, bytes: &[u8], size: usize) {
                Self::set_immediates(self, 0, &super::buffer::resized(bytes, size));
            }
        }
    )*};
}

passes!(RenderPass, ComputePass, RenderBundleEncoder);

/// What vertex buffers that live for `'a` are set on: a render pass or bundle encoder.
pub trait DrawPass<'a> {
    /// wgpu's method of that name, for a whole buffer.
    fn set_vertex_buffer(&mut self, slot: u32, buffer: &'a wgpu::Buffer);
}

impl<'a> DrawPass<'a> for wgpu::RenderPass<'_> {
    fn set_vertex_buffer(&mut self, slot: u32, buffer: &'a wgpu::Buffer) {
        Self::set_vertex_buffer(self, slot, buffer.slice(..));
    }
}

impl<'a> DrawPass<'a> for wgpu::RenderBundleEncoder<'a> {
    fn set_vertex_buffer(&mut self, slot: u32, buffer: &'a wgpu::Buffer) {
        Self::set_vertex_buffer(self, slot, buffer.slice(..));
    }
}
