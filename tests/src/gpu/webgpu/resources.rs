//! Creates buffers, textures and samplers, and reads them back.

use shaderx::compiler::model::SamplerKind;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::Gpu;
use crate::gpu::Content;
use crate::gpu::layout::{texture_usage, view_dimension};
use crate::gpu::texture::Texture;

pub enum Object {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Object {
    pub fn as_binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

impl Gpu {
    pub(super) fn create(&self, content: &Content) -> Object {
        match *content {
            Content::Buffer(ref contents) => {
                let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::MAP_READ;
                let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
                Object::Buffer(self.device.create_buffer_init(&descriptor))
            }
            Content::Texture(ref texture) => Object::Texture(self.texture(texture)),
            Content::Sampler { kind, repeats } => Object::Sampler(self.sampler(kind, repeats)),
        }
    }

    pub(super) fn texture(&self, texture: &Texture) -> wgpu::TextureView {
        let [width, height, depth_or_array_layers] = texture.size;
        let dimension = view_dimension(texture.dimension);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: texture.levels,
            sample_count: texture.samples,
            dimension: dimension.compatible_texture_dimension(),
            format: texture.format.wgpu,
            usage: texture_usage(texture),
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let order = wgpu::util::TextureDataOrder::MipMajor;
        let created = match &texture.bytes[..] {
            [] => self.device.create_texture(&descriptor),
            bytes => self.device.create_texture_with_data(&self.queue, &descriptor, order, bytes),
        };
        let view =
            created.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() });
        if let Some(painter) = texture.painter() {
            self.paint(&view, texture, &painter);
        }
        view
    }

    fn paint(&self, view: &wgpu::TextureView, texture: &Texture, painter: &str) {
        let source = wgpu::ShaderSource::Wgsl(painter.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let (colors, targets) = if texture.is_depth() {
            (Vec::new(), Vec::new())
        } else {
            (vec![Some(view.clone())], vec![Some(texture.format.wgpu.into())])
        };
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            depth_stencil: texture.is_depth().then(|| always_written(texture.format.wgpu)),
            primitive: Default::default(),
            multisample: wgpu::MultisampleState { count: texture.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = begin_clearing(&mut encoder, &colors, &[], texture.is_depth().then_some(view));
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn sampler(&self, kind: SamplerKind, repeats: bool) -> wgpu::Sampler {
        let address_mode = if repeats { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
        let (filter, mipmap_filter) = match kind {
            SamplerKind::NonFiltering => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
            _ => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
        };
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address_mode,
            address_mode_v: address_mode,
            address_mode_w: address_mode,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter,
            compare: (kind == SamplerKind::Comparison).then_some(wgpu::CompareFunction::Less),
            ..Default::default()
        })
    }

    pub(super) fn read(&self, object: &Object) -> Vec<u8> {
        match object {
            Object::Buffer(buffer) => self.read_buffer(buffer),
            Object::Texture(view) => self.read_texture(view),
            Object::Sampler(_) => Vec::new(),
        }
    }

    fn read_buffer(&self, buffer: &wgpu::Buffer) -> Vec<u8> {
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("a live device");
        // Another thread's poll may be the one that calls back.
        mapped.recv().expect("a callback").expect("a mappable buffer");
        buffer.get_mapped_range(..).expect("a mapped buffer").to_vec()
    }

    pub(super) fn read_texture(&self, view: &wgpu::TextureView) -> Vec<u8> {
        let texture = view.texture();
        let row = texture.width() * texture.format().block_copy_size(None).expect("a format that can be copied");
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (padded_row * texture.height() * texture.depth_or_array_layers()).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_row),
            rows_per_image: Some(texture.height()),
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        self.read_buffer(&buffer)
            .chunks(padded_row as usize)
            .flat_map(|padded| &padded[..row as usize])
            .copied()
            .collect()
    }
}

/// Begins a render pass that clears its attachments and keeps what is drawn.
pub fn begin_clearing<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[Option<wgpu::TextureView>],
    resolved: &[Option<wgpu::TextureView>],
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    fn clear<V>(value: V) -> wgpu::Operations<V> {
        wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
    }
    let attach = |location: usize| {
        Some(wgpu::RenderPassColorAttachment {
            view: colors[location].as_ref()?,
            depth_slice: None,
            resolve_target: resolved.get(location).and_then(Option::as_ref),
            ops: clear(wgpu::Color::TRANSPARENT),
        })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter((0..colors.len()).map(attach)),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(clear(1.0)),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub fn always_written(format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Always),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
