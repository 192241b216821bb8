//! Creates buffers, images and samplers, and reads them back. Images stay in the general layout.

use ash::prelude::VkResult;
use ash::vk::{self, BufferUsageFlags, ImageUsageFlags};
use shaderx::compiler::model::{Dimension, SamplerKind};

use super::session::Session;
use crate::gpu::Content;
use crate::gpu::texture::{Texture, Usage};

#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    mapped: *mut u8,
    len: usize,
}

pub struct Image<'a> {
    handle: vk::Image,
    pub view: vk::ImageView,
    pub texture: &'a Texture,
}

pub enum Object<'a> {
    Buffer(Buffer),
    Image(Image<'a>),
    Sampler(vk::Sampler),
}

impl Session {
    /// An input attachment's view has only the first level.
    pub fn create<'a>(&self, content: &'a Content, is_input_attachment: bool) -> VkResult<Object<'a>> {
        match *content {
            Content::Buffer(ref bytes) => self.buffer(bytes).map(Object::Buffer),
            Content::Texture(ref texture) => self.image(texture, is_input_attachment).map(Object::Image),
            Content::Sampler { kind, repeats } => self.sampler(kind, repeats).map(Object::Sampler),
        }
    }

    pub fn buffer(&self, bytes: &[u8]) -> VkResult<Buffer> {
        let usage = BufferUsageFlags::UNIFORM_BUFFER
            | BufferUsageFlags::STORAGE_BUFFER
            | BufferUsageFlags::VERTEX_BUFFER
            | BufferUsageFlags::TRANSFER_SRC
            | BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        unsafe {
            let handle = self.own(self.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let memory = self.allocate(self.get_buffer_memory_requirements(handle))?;
            self.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Ok(Buffer { handle, mapped, len: bytes.len() })
        }
    }

    /// A buffer's bytes, once the session has been submitted.
    pub fn read(&self, buffer: &Buffer) -> Vec<u8> {
        unsafe { std::slice::from_raw_parts(buffer.mapped, buffer.len) }.to_vec()
    }

    /// The buffer that will hold an object's bytes.
    pub fn download(&self, object: &Object) -> VkResult<Buffer> {
        match object {
            Object::Buffer(buffer) => Ok(*buffer),
            Object::Image(image) => self.download_image(image),
            Object::Sampler(_) => Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED),
        }
    }

    /// The samples of each pixel are averaged.
    pub fn download_image(&self, image: &Image) -> VkResult<Buffer> {
        if image.texture.samples > 1 {
            let texture = image.texture.resolved();
            let resolved = self.image(&texture, false)?;
            let (layout, whole) = (vk::ImageLayout::GENERAL, region(&texture, 0));
            let regions = [vk::ImageResolve::default()
                .src_subresource(whole.image_subresource)
                .dst_subresource(whole.image_subresource)
                .extent(whole.image_extent)];
            unsafe { self.cmd_resolve_image(self.commands, image.handle, layout, resolved.handle, layout, &regions) };
            self.barrier();
            return self.download_image(&resolved);
        }
        let buffer = self.buffer(&vec![0; image.texture.level_bytes(0)])?;
        let (layout, region) = (vk::ImageLayout::GENERAL, region(image.texture, 0));
        unsafe { self.cmd_copy_image_to_buffer(self.commands, image.handle, layout, buffer.handle, &[region]) };
        Ok(buffer)
    }

    pub fn image<'a>(&self, texture: &'a Texture, is_input_attachment: bool) -> VkResult<Image<'a>> {
        let (image_type, view_type) = types(texture);
        let first_level = region(texture, 0);
        let layers = first_level.image_subresource.layer_count;
        let is_cube = matches!(texture.dimension, Dimension::Cube | Dimension::CubeArray);
        let drawn_to = match texture.samples {
            1 if texture.usage != Usage::Attachment => ImageUsageFlags::empty(),
            _ if texture.is_depth() => ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            _ => ImageUsageFlags::COLOR_ATTACHMENT,
        };
        let usage = match texture.usage {
            Usage::Sampled if is_input_attachment => ImageUsageFlags::INPUT_ATTACHMENT | drawn_to,
            Usage::Sampled => ImageUsageFlags::SAMPLED | drawn_to,
            Usage::Storage => ImageUsageFlags::STORAGE,
            Usage::Attachment => drawn_to,
        };
        let info = vk::ImageCreateInfo::default()
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { Default::default() })
            .image_type(image_type)
            .format(texture.format.vulkan)
            .extent(first_level.image_extent)
            .mip_levels(texture.levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::from_raw(texture.samples))
            .usage(usage | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST);
        let handle = self.own(unsafe { self.create_image(&info, None) }?, ash::Device::destroy_image);
        unsafe { self.bind_image_memory(handle, self.allocate(self.get_image_memory_requirements(handle))?, 0) }?;

        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect(texture))
            .level_count(texture.levels)
            .layer_count(layers);
        self.upload(handle, whole, texture)?;
        let info = vk::ImageViewCreateInfo::default()
            .image(handle)
            .view_type(view_type)
            .format(texture.format.vulkan)
            .subresource_range(if is_input_attachment { whole.level_count(1) } else { whole });
        let view = self.own(unsafe { self.create_image_view(&info, None) }?, ash::Device::destroy_image_view);
        let image = Image { handle, view, texture };
        if let Some(painter) = texture.painter() {
            self.paint(&image, &painter)?;
        }
        Ok(image)
    }

    fn upload(&self, image: vk::Image, whole: vk::ImageSubresourceRange, texture: &Texture) -> VkResult<()> {
        let general = vk::ImageLayout::GENERAL;
        let transitions = [vk::ImageMemoryBarrier2::default()
            .image(image)
            .subresource_range(whole)
            .new_layout(general)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_WRITE)];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&transitions);
        unsafe { self.cmd_pipeline_barrier2(self.commands, &dependency) };
        if !texture.bytes.is_empty() {
            let regions: Vec<_> = (0..texture.levels).map(|level| region(texture, level)).collect();
            let source = self.buffer(&texture.bytes)?.handle;
            unsafe { self.cmd_copy_buffer_to_image(self.commands, source, image, general, &regions) };
        }
        Ok(())
    }

    fn sampler(&self, kind: SamplerKind, repeats: bool) -> VkResult<vk::Sampler> {
        let address_mode = if repeats { vk::SamplerAddressMode::REPEAT } else { vk::SamplerAddressMode::CLAMP_TO_EDGE };
        let (filter, mipmap_mode) = match kind {
            SamplerKind::NonFiltering => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
            _ => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
        };
        let info = vk::SamplerCreateInfo::default()
            .address_mode_u(address_mode)
            .address_mode_v(address_mode)
            .address_mode_w(address_mode)
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(mipmap_mode)
            .max_lod(32.0)
            .compare_enable(kind == SamplerKind::Comparison)
            .compare_op(vk::CompareOp::LESS);
        Ok(self.own(unsafe { self.create_sampler(&info, None) }?, ash::Device::destroy_sampler))
    }
}

fn types(texture: &Texture) -> (vk::ImageType, vk::ImageViewType) {
    match (texture.dimension, texture.one_dimensional) {
        (Dimension::D2Array, true) => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D_ARRAY),
        (_, true) => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D),
        (Dimension::D2Array, _) => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D_ARRAY),
        (Dimension::Cube, _) => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE),
        (Dimension::CubeArray, _) => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE_ARRAY),
        (Dimension::D3, _) => (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D),
        _ => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D),
    }
}

fn aspect(texture: &Texture) -> vk::ImageAspectFlags {
    if texture.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
}

/// One level with all its layers, and where it lies in the texture's bytes.
fn region(texture: &Texture, level: u32) -> vk::BufferImageCopy {
    let [width, height, third] = texture.level_size(level);
    let (depth, layers) = if texture.dimension == Dimension::D3 { (third, 1) } else { (1, third) };
    let subresource =
        vk::ImageSubresourceLayers::default().aspect_mask(aspect(texture)).mip_level(level).layer_count(layers);
    vk::BufferImageCopy::default()
        .buffer_offset((0..level).map(|earlier| texture.level_bytes(earlier) as u64).sum())
        .image_subresource(subresource)
        .image_extent(vk::Extent3D { width, height, depth })
}
