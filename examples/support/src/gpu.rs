use std::sync::mpsc;

use shaderx::host::Program;
use wgpu::{TextureFormat, TextureUsages};

use crate::{Image, Result};

/// The format of pictures that are saved.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// A device and its queue.
pub struct Gpu {
    /// The adapter that the device is of.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device that can run these programs, without a window.
    pub fn headless(programs: &[Program]) -> Result<Self> {
        Self::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None, programs)
    }

    /// A device that can run these programs: a GPU if there is one, or else a software driver.
    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>, programs: &[Program]) -> Result<Self> {
        pollster::block_on(Self::request(instance, surface, programs))
    }

    /// The same without blocking, which a browser cannot do.
    pub async fn request(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        programs: &[Program],
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
        let adapter = instance
            .request_adapter(&options)
            .await
            .map_err(|error| format!("no GPU or software driver (Debian's is mesa-vulkan-drivers): {error}"))?;
        let mut descriptor = wgpu::DeviceDescriptor::default();
        for program in programs {
            descriptor.required_features |= program.required_features();
            descriptor.required_limits = program.required_limits(descriptor.required_limits);
        }
        let (device, queue) = adapter.request_device(&descriptor).await?;
        Ok(Self { adapter, device, queue })
    }

    /// Records commands and submits them.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for the GPU, and returns the bytes of a buffer with the usage `COPY_SRC`.
    pub fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        let (sender, receiver) = mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(&self.device, &self.queue, &buffer.slice(..), move |bytes| {
            sender.send(bytes.map(|bytes| bytes.to_vec())).ok();
        });
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(receiver.recv()??)
    }

    /// A depth buffer that can also be sampled.
    pub fn depth_buffer(&self, size: [u32; 2]) -> wgpu::TextureView {
        self.attachment(size, DEPTH_FORMAT)
    }

    /// A texture to draw into, and then to sample.
    pub fn attachment(&self, size: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        self.texture(size, format, usage).create_view(&Default::default())
    }

    /// A texture to sample.
    pub fn upload(&self, image: &Image) -> wgpu::TextureView {
        let texture = self.texture(image.size, COLOR_FORMAT, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        self.queue.write_texture(texture.as_image_copy(), image.pixels.as_flattened(), rows(&texture), texture.size());
        texture.create_view(&Default::default())
    }

    /// What `draw` draws into a texture of [`COLOR_FORMAT`]. The width must be a multiple of 64.
    pub fn capture(&self, size: [u32; 2], draw: impl FnOnce(&wgpu::TextureView)) -> Result<Image> {
        let texture = self.texture(size, COLOR_FORMAT, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        draw(&texture.create_view(&Default::default()));
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(size[0] * size[1] * 4),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows(&texture) };
        self.submit(|encoder| encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size()));
        Ok(Image { size, pixels: self.read(&buffer)?.as_chunks().0.to_vec() })
    }

    fn texture(&self, [width, height]: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }
}

fn rows(texture: &wgpu::Texture) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(texture.width() * 4), ..Default::default() }
}

/// The usual depth test, for [`Gpu::depth_buffer`].
pub fn depth_test() -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Less),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// Starts a render pass that clears its attachments.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    fn clear<T>(value: T) -> wgpu::Operations<T> {
        wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
    }
    let ops = clear(wgpu::Color { r: 0.01, g: 0.012, b: 0.02, a: 1.0 });
    let color =
        color.map(|view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(clear(1.0)),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
