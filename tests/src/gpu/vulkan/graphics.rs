//! One draw, with the fixed-function state that WebGPU has by default.

use ash::prelude::VkResult;
use ash::vk;

use super::descriptors::Descriptors;
use super::resources::{Buffer, Image, Object};
use super::session::Session;
use crate::gpu::Workload;
use crate::gpu::texture::{Format, Texture};
use crate::gpu::workload::ATTRIBUTE_SIZE;
use crate::wgsl;

/// The attachments of a render pass, in the order in which they were added.
#[derive(Default)]
struct Attachments {
    descriptions: Vec<vk::AttachmentDescription>,
    views: Vec<vk::ImageView>,
    clears: Vec<vk::ClearValue>,
}

impl Attachments {
    fn add(&mut self, image: Option<&Image>, load: vk::AttachmentLoadOp) -> vk::AttachmentReference {
        let layout = vk::ImageLayout::GENERAL;
        let Some(&Image { view, texture, .. }) = image else {
            return vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout };
        };
        self.descriptions.push(
            vk::AttachmentDescription::default()
                .format(texture.format.vulkan)
                .samples(vk::SampleCountFlags::from_raw(texture.samples))
                .load_op(load)
                .initial_layout(layout)
                .final_layout(layout),
        );
        self.views.push(view);
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        self.clears.push(if texture.is_depth() { far } else { vk::ClearValue::default() });
        vk::AttachmentReference { attachment: self.views.len() as u32 - 1, layout }
    }
}

/// The buffers that will hold the attachments.
pub struct Drawn {
    /// With their locations.
    pub colors: Vec<(usize, Buffer)>,
    pub depth: Option<Buffer>,
}

/// What one draw draws to.
struct Pass<'a> {
    colors: Vec<Option<&'a Image<'a>>>,
    depth: Option<&'a Image<'a>>,
    inputs: Vec<Option<&'a Image<'a>>>,
    /// A texture with the size and the samples of those that are drawn to.
    shape: &'a Texture,
}

impl Pass<'_> {
    fn area(&self) -> vk::Rect2D {
        let [width, height, _] = self.shape.size;
        vk::Extent2D { width, height }.into()
    }
}

impl Session {
    pub fn draw(
        &self,
        workload: &Workload,
        descriptors: &Descriptors,
        stages: &[vk::PipelineShaderStageCreateInfo],
    ) -> VkResult<Drawn> {
        let (targets, depth) = (workload.targets(), Texture::attachment(Format::DEPTH, workload.samples));
        let colors = targets.iter().map(|target| target.as_ref().map(|t| self.image(&t.texture, false)).transpose());
        let colors = colors.collect::<VkResult<Vec<_>>>()?;
        let depth = self.image(&depth, false)?;
        let vertices = self.buffer(&workload.attributes().1)?;
        self.barrier();
        let pass = Pass {
            colors: colors.iter().map(Option::as_ref).collect(),
            depth: Some(&depth),
            inputs: input_attachments(workload, descriptors),
            shape: depth.texture,
        };
        let (scalars, _, stride) = workload.attributes();
        let attribute = |(location, scalar)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format: Format::wide(scalar).vulkan,
            offset: location * ATTRIBUTE_SIZE,
        };
        let attributes: Vec<_> = scalars.into_iter().map(attribute).collect();
        let buffers = [vk::VertexInputBindingDescription::default().stride(stride)];
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .layout(descriptors.layout);
        let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
        if stages.iter().any(|stage| stage.stage == vk::ShaderStageFlags::TESSELLATION_CONTROL) {
            info = info.tessellation_state(&patches);
        }
        let pipeline =
            self.graphics_pipeline(info.render_pass(self.begin_pass(&pass)?), &pass, workload.is_dual_source())?;
        descriptors.bind(self, workload, vk::PipelineBindPoint::GRAPHICS, pipeline);
        let (range, instances) = (workload.vertices(), workload.instances());
        unsafe {
            self.cmd_bind_vertex_buffers(self.commands, 0, &[vertices.handle], &[0]);
            self.cmd_draw(self.commands, range.len() as u32, instances.len() as u32, range.start, instances.start);
            self.cmd_end_render_pass(self.commands);
        }
        self.barrier();
        let colors = colors.iter().enumerate().filter_map(|(location, image)| Some((location, image.as_ref()?)));
        let colors = colors.map(|(location, image)| Ok((location, self.download_image(image)?)));
        let depth = if workload.has_depth_to_read() { Some(self.download_image(&depth)?) } else { None };
        Ok(Drawn { colors: colors.collect::<VkResult<_>>()?, depth })
    }

    /// Fills a multisampled image with its painter, which naga translates.
    pub fn paint(&self, image: &Image, painter: &str) -> VkResult<()> {
        let module = self.module(&wgsl::to_spirv_with_naga(painter))?;
        let stage = vk::PipelineShaderStageCreateInfo::default().module(module);
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).name(c"cover"),
            stage.stage(vk::ShaderStageFlags::FRAGMENT).name(c"paint"),
        ];
        let layout = unsafe { self.create_pipeline_layout(&Default::default(), None) }?;
        let layout = self.own(layout, ash::Device::destroy_pipeline_layout);
        let (colors, depth) =
            if image.texture.is_depth() { (Vec::new(), Some(image)) } else { (vec![Some(image)], None) };
        let pass = Pass { colors, depth, inputs: Vec::new(), shape: image.texture };
        let input = Default::default();
        let info = vk::GraphicsPipelineCreateInfo::default().stages(&stages).vertex_input_state(&input).layout(layout);
        let pipeline = self.graphics_pipeline(info.render_pass(self.begin_pass(&pass)?), &pass, false)?;
        unsafe {
            self.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            self.cmd_draw(self.commands, 3, 1, 0, 0);
            self.cmd_end_render_pass(self.commands);
        }
        Ok(())
    }

    fn begin_pass(&self, pass: &Pass) -> VkResult<vk::RenderPass> {
        use vk::AttachmentLoadOp as Load;
        let (mut attachments, area) = (Attachments::default(), pass.area());
        let colors: Vec<_> = pass.colors.iter().map(|&image| attachments.add(image, Load::CLEAR)).collect();
        let inputs: Vec<_> = pass.inputs.iter().map(|&image| attachments.add(image, Load::LOAD)).collect();
        let depth = attachments.add(pass.depth, Load::CLEAR);
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&colors)
            .input_attachments(&inputs)
            .depth_stencil_attachment(&depth)];
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments.descriptions).subpasses(&subpasses);
        let pass = self.own(unsafe { self.create_render_pass(&info, None) }?, ash::Device::destroy_render_pass);
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&attachments.views)
            .width(area.extent.width)
            .height(area.extent.height)
            .layers(1);
        let framebuffer = self.own(unsafe { self.create_framebuffer(&info, None) }?, ash::Device::destroy_framebuffer);
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(framebuffer)
            .render_area(area)
            .clear_values(&attachments.clears);
        unsafe { self.cmd_begin_render_pass(self.commands, &info, vk::SubpassContents::INLINE) };
        Ok(pass)
    }

    /// Adds the fixed-function state to `info`.
    fn graphics_pipeline(
        &self,
        info: vk::GraphicsPipelineCreateInfo,
        pass: &Pass,
        is_dual_source: bool,
    ) -> VkResult<vk::Pipeline> {
        let topology = if info.p_tessellation_state.is_null() {
            vk::PrimitiveTopology::TRIANGLE_LIST
        } else {
            vk::PrimitiveTopology::PATCH_LIST
        };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        // Upside down, since WebGPU's Y points up and shaderx leaves it alone.
        let [width, height, _] = pass.shape.size.map(|extent| extent as f32);
        let scissors = [pass.area()];
        let viewports = [vk::Viewport::default().y(height).width(width).height(-height).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(pass.shape.samples));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(is_dual_source)
            .src_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
            .src_alpha_blend_factor(vk::BlendFactor::SRC1_COLOR);
        let blends = vec![blend; pass.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let info = info
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend);
        let created = unsafe { self.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(self.own(created.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
    }
}

/// The image at each input attachment index.
fn input_attachments<'a>(workload: &Workload, descriptors: &'a Descriptors) -> Vec<Option<&'a Image<'a>>> {
    let mut inputs = Vec::new();
    for (declaration, index) in workload.declarations() {
        let Some(first) = declaration.attachment else { continue };
        for (&(_, element), object) in descriptors.objects.range((*index, 0)..(index + 1, 0)) {
            let at = first as usize + element;
            inputs.resize(inputs.len().max(at + 1), None);
            if let Object::Image(image) = object {
                inputs[at] = Some(image);
            }
        }
    }
    inputs
}
