//! The glue between what shaderx generates and Vulkan's objects. It knows no particular shader.

use ash::{Device, vk};
use example_support::Result;
use shaderx::host::vulkan::{Descriptor, Shader, Specialization};
use shaderx::host::{Constant, Program, VertexBuffer};

use crate::gpu::{EXTENT, FORMAT};

/// A graphics pipeline, with one descriptor set for each of its layouts.
pub struct Pipeline {
    pub layout: vk::PipelineLayout,
    handle: vk::Pipeline,
    sets: Vec<vk::DescriptorSet>,
}

impl Pipeline {
    pub unsafe fn new(device: &Device, program: &Program, constants: &[Constant]) -> Result<Self> {
        let (vertex, fragment) = program.vertex.zip(program.fragment).ok_or("the program does not draw")?;
        let shaders = [program.spirv(&vertex), program.spirv(&fragment)];

        let specialization = Specialization::new(constants);
        let mut entries = Vec::new();
        for entry in &specialization.entries {
            entries.push(vk::SpecializationMapEntry { constant_id: entry.id, offset: entry.offset, size: entry.size });
        }
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&specialization.data);
        let mut stages = Vec::new();
        for shader in shaders {
            let code = vk::ShaderModuleCreateInfo::default().code(shader.module.code);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::from_raw(shader.stage))
                .module(unsafe { device.create_shader_module(&code, None) }?)
                .name(shader.entry_point);
            stages.push(stage.specialization_info(&specialization));
        }

        let (layout, sets) = unsafe { layout_and_sets(device, &shaders[0]) }?;
        let handle = unsafe { create(device, &stages, vertex.vertex_buffers, layout) }?;
        Ok(Self { layout, handle, sets })
    }

    pub unsafe fn write_buffer(&self, device: &Device, descriptor: &Descriptor, buffer: vk::Buffer) {
        let ranges = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.sets[descriptor.set as usize])
            .dst_binding(descriptor.binding)
            .descriptor_type(vk::DescriptorType::from_raw(descriptor.kind as i32));
        unsafe { device.update_descriptor_sets(&[write.buffer_info(&ranges)], &[]) };
    }

    pub unsafe fn bind(&self, device: &Device, commands: vk::CommandBuffer) {
        let point = vk::PipelineBindPoint::GRAPHICS;
        unsafe { device.cmd_bind_pipeline(commands, point, self.handle) };
        unsafe { device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &self.sets, &[]) };
    }
}

unsafe fn layout_and_sets(device: &Device, shader: &Shader) -> Result<(vk::PipelineLayout, Vec<vk::DescriptorSet>)> {
    let (mut bindings, mut sizes) = (Vec::new(), Vec::new());
    for descriptor in shader.descriptors {
        let ty = vk::DescriptorType::from_raw(descriptor.kind as i32);
        let binding = vk::DescriptorSetLayoutBinding::default()
            .binding(descriptor.binding)
            .descriptor_type(ty)
            .descriptor_count(descriptor.count)
            .stage_flags(vk::ShaderStageFlags::from_raw(descriptor.stages));
        bindings.resize(descriptor.set as usize + 1, Vec::new());
        bindings[descriptor.set as usize].push(binding);
        sizes.push(vk::DescriptorPoolSize { ty, descriptor_count: descriptor.count });
    }
    let mut layouts = Vec::new();
    for set in &bindings {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(set);
        layouts.push(unsafe { device.create_descriptor_set_layout(&info, None) }?);
    }
    let mut ranges = Vec::new();
    for range in shader.push_constants {
        let stage_flags = vk::ShaderStageFlags::from_raw(range.stages);
        ranges.push(vk::PushConstantRange { stage_flags, offset: range.offset, size: range.size });
    }

    let pool = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
    let pool = unsafe { device.create_descriptor_pool(&pool, None) }?;
    let sets = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
    let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
    Ok(unsafe { (device.create_pipeline_layout(&layout, None)?, device.allocate_descriptor_sets(&sets)?) })
}

unsafe fn create(
    device: &Device,
    stages: &[vk::PipelineShaderStageCreateInfo<'_>],
    vertex_buffers: &[VertexBuffer],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, buffer) in (0..).zip(vertex_buffers) {
        let input_rate = if buffer.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        bindings.push(vk::VertexInputBindingDescription { binding, stride: buffer.stride, input_rate });
        for attribute in buffer.attributes {
            let (location, offset) = (attribute.location, attribute.offset);
            let format = vk::Format::from_raw(attribute.format.vulkan());
            attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset });
        }
    }
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);

    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewports = [vk::Viewport::default().width(EXTENT.width as f32).height(EXTENT.height as f32).max_depth(1.0)];
    let scissors = [EXTENT.into()];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let attachments =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
    let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .layout(layout)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .push_next(&mut rendering);
    let pipelines = unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(pipelines.map_err(|(_, error)| error)?[0])
}
