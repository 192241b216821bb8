/// What bind groups and push constants are set on: a render pass, compute pass or bundle encoder.
pub trait Pass {
    /// wgpu's method of that name.
    fn set_bind_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[wgpu::DynamicOffset]);

    /// wgpu's method of that name, from offset 0.
    fn set_immediates(&mut self, bytes: &[u8]);
}

macro_rules! passes {
    ($($pass:ident),*) => {$(
        impl Pass for wgpu::$pass<'_> {
            fn set_bind_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[wgpu::DynamicOffset]) {
                Self::set_bind_group(self, index, group, offsets);
            }

            fn set_immediates(&mut self, bytes: &[u8]) {
                Self::set_immediates(self, 0, &super::buffer::whole_words(bytes));
            }
        }
    )*};
}

passes!(RenderPass, ComputePass, RenderBundleEncoder);
