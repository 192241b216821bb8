//! One draw, with the fixed-function state that WebGPU has by default.

use ash::prelude::VkResult;
use ash::vk;

use super::descriptors::Descriptors;
use super::resources::{Buffer, Image, Object};
use super::session::Session;
use crate::gpu::Workload;
use crate::gpu::texture::{Format, TARGET_SIZE, Texture, Usage};
use crate::gpu::workload::ATTRIBUTE_SIZE;

const AREA: vk::Rect2D = vk::Rect2D {
    offset: vk::Offset2D { x: 0, y: 0 },
    extent: vk::Extent2D { width: TARGET_SIZE, height: TARGET_SIZE },
};

/// The attachments of a render pass, in the order in which they were added.
#[derive(Default)]
struct Attachments {
    descriptions: Vec<vk::AttachmentDescription>,
    views: Vec<vk::ImageView>,
    clears: Vec<vk::ClearValue>,
}

impl Attachments {
    fn add(&mut self, image: Option<&Image>) -> vk::AttachmentReference {
        let layout = vk::ImageLayout::GENERAL;
        let Some(&Image { view, texture, .. }) = image else {
            return vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout };
        };
        let is_drawn_to = texture.usage == Usage::Attachment;
        self.descriptions.push(
            vk::AttachmentDescription::default()
                .format(texture.format.vulkan)
                .samples(vk::SampleCountFlags::from_raw(texture.samples))
                .load_op(if is_drawn_to { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
                .initial_layout(layout)
                .final_layout(layout),
        );
        self.views.push(view);
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        self.clears.push(if texture.is_depth() { far } else { vk::ClearValue::default() });
        vk::AttachmentReference { attachment: self.views.len() as u32 - 1, layout }
    }
}

impl Session {
    /// Returns the buffers that will hold each colour attachment and the depth attachment.
    pub fn draw(
        &self,
        workload: &Workload,
        descriptors: &Descriptors,
        stages: &[vk::PipelineShaderStageCreateInfo],
    ) -> VkResult<(Vec<(usize, Buffer)>, Buffer)> {
        let (targets, depth) = (workload.targets(), Texture::attachment(Format::DEPTH));
        let colors = targets.iter().map(|target| target.as_ref().map(|t| self.image(&t.texture, false)).transpose());
        let colors = colors.collect::<VkResult<Vec<_>>>()?;
        let depth = self.image(&depth, false)?;
        let vertices = self.buffer(&workload.attributes().1)?;
        self.barrier();
        let pass = self.begin_pass(&colors, &depth, &input_attachments(workload, descriptors))?;
        let pipeline = self.graphics_pipeline(workload, descriptors.layout, pass, stages)?;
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
        Ok((colors.collect::<VkResult<_>>()?, self.download_image(&depth)?))
    }

    fn begin_pass(
        &self,
        colors: &[Option<Image>],
        depth: &Image,
        inputs: &[Option<&Image>],
    ) -> VkResult<vk::RenderPass> {
        let mut attachments = Attachments::default();
        let colors: Vec<_> = colors.iter().map(|image| attachments.add(image.as_ref())).collect();
        let inputs: Vec<_> = inputs.iter().map(|&image| attachments.add(image)).collect();
        let depth = attachments.add(Some(depth));
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&colors)
            .input_attachments(&inputs)
            .depth_stencil_attachment(&depth)];
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments.descriptions).subpasses(&subpasses);
        let pass = self.own(unsafe { self.create_render_pass(&info, None) }?, ash::Device::destroy_render_pass);
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&attachments.views)
            .width(TARGET_SIZE)
            .height(TARGET_SIZE)
            .layers(1);
        let framebuffer = self.own(unsafe { self.create_framebuffer(&info, None) }?, ash::Device::destroy_framebuffer);
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(framebuffer)
            .render_area(AREA)
            .clear_values(&attachments.clears);
        unsafe { self.cmd_begin_render_pass(self.commands, &info, vk::SubpassContents::INLINE) };
        Ok(pass)
    }

    fn graphics_pipeline(
        &self,
        workload: &Workload,
        layout: vk::PipelineLayout,
        pass: vk::RenderPass,
        stages: &[vk::PipelineShaderStageCreateInfo],
    ) -> VkResult<vk::Pipeline> {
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
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        // Upside down, since WebGPU's Y points up and shaderx leaves it alone.
        let size = TARGET_SIZE as f32;
        let viewports = [vk::Viewport::default().y(size).width(size).height(-size).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(workload.is_dual_source())
            .src_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
            .src_alpha_blend_factor(vk::BlendFactor::SRC1_COLOR);
        let blends = vec![blend; workload.targets().len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(pass);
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
