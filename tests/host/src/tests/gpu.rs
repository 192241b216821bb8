//! A device, in the calls that all supported releases of wgpu have.

use bytemuck::Pod;
use shaderx::host::Program;
use shaderx::host::gpu::{Buffer, PushBuffer};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

const WIDTH: u32 = 64;

pub(super) struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) pushes: PushBuffer,
}

impl Gpu {
    /// A device with WebGPU's default limits and no features.
    pub(super) fn plain() -> Self {
        Self::with(wgpu::Features::empty(), wgpu::Limits::default())
    }

    /// A device that has what the program asks for, on top of the least that wgpu runs compute shaders with.
    pub(super) fn only_for(program: &Program) -> Self {
        Self::with(program.required_features(), program.required_limits(wgpu::Limits::downlevel_defaults()))
    }

    fn with(required_features: wgpu::Features, required_limits: wgpu::Limits) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))
            .expect("no Vulkan driver: install mesa-vulkan-drivers");
        let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { pushes: PushBuffer::new(&device, &queue), device, queue }
    }

    pub(super) fn buffer<T: Pod>(&self, value: &T) -> Buffer<T> {
        Buffer::new(&self.device, BufferUsages::UNIFORM | BufferUsages::STORAGE, value)
    }

    pub(super) fn slice<T: Pod>(&self, elements: &[T]) -> Buffer<[T]> {
        Buffer::from_slice(&self.device, BufferUsages::VERTEX | BufferUsages::STORAGE, elements)
    }

    pub(super) fn read<T: Pod>(&self, buffer: &Buffer<T>) -> T {
        *buffer.read(&self.device, &self.queue).wait().unwrap()
    }

    pub(super) fn read_slice<T: Pod>(&self, buffer: &Buffer<[T]>) -> Vec<T> {
        buffer.read_slice(&self.device, &self.queue).wait().unwrap()
    }

    pub(super) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub(super) fn compute(&self, program: &Program, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
        self.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            pass.set_pipeline(&program.load(&self.device).create_compute_pipeline());
            record(&mut pass);
        });
    }

    /// Runs one workgroup, after `bind`.
    pub(super) fn dispatch(&self, program: &Program, bind: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
        self.compute(program, |pass| {
            bind(pass);
            pass.dispatch_workgroups(1, 1, 1);
        });
    }

    /// Draws into a black row of pixels, and returns the colours in its left and its right half.
    pub(super) fn render(&self, program: &Program, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> [[u8; 3]; 2] {
        let format = TextureFormat::Rgba8Unorm;
        let pipeline =
            self.device.create_render_pipeline(&program.load(&self.device).render_pipeline(&[Some(format.into())]));
        let target = self.texture(format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        let pixels: Buffer<[[u8; 4]]> = Buffer::zeroed(&self.device, BufferUsages::empty(), WIDTH as usize);
        self.submit(|encoder| {
            let view = &target.create_view(&wgpu::TextureViewDescriptor::default());
            let ops = wgpu::Operations::default();
            let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let descriptor =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            let mut pass = encoder.begin_render_pass(&descriptor);
            pass.set_pipeline(&pipeline);
            record(&mut pass);
            drop(pass);
            let destination =
                wgpu::TexelCopyBufferInfo { buffer: &pixels, layout: wgpu::TexelCopyBufferLayout::default() };
            encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        });
        let pixels = self.read_slice(&pixels);
        [pixels[16], pixels[48]].map(|[red, green, blue, _]| [red, green, blue])
    }

    /// Draws three vertices of the second instance, after `bind`, and returns the colour on the left.
    pub(super) fn draw(&self, program: &Program, bind: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> [u8; 3] {
        let [left, _] = self.render(program, |pass| {
            bind(pass);
            pass.draw(0..3, 1..2);
        });
        left
    }

    /// A view of a texture in a float or depth format, whose first channel is `value` everywhere.
    pub(super) fn filled(&self, format: TextureFormat, value: f32) -> wgpu::TextureView {
        let texture = self.texture(format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let store = wgpu::StoreOp::Store;
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r: value.into(), ..wgpu::Color::BLACK }),
            store,
        };
        let color =
            [Some(wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops })];
        let mut descriptor = wgpu::RenderPassDescriptor::default();
        if format.has_depth_aspect() {
            let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(value), store });
            descriptor.depth_stencil_attachment =
                Some(wgpu::RenderPassDepthStencilAttachment { view: &view, depth_ops, stencil_ops: None });
        } else {
            descriptor.color_attachments = &color;
        }
        self.submit(|encoder| drop(encoder.begin_render_pass(&descriptor)));
        view
    }

    fn texture(&self, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: WIDTH, height: 1, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            #[cfg(feature = "wgpu-31")]
            texture_binding_view_dimension: None,
        })
    }
}
