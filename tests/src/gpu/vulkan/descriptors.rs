//! One descriptor set that holds every resource, each at its index in the reflection.

use std::collections::BTreeMap;

use ash::prelude::VkResult;
use ash::vk::{self, DescriptorType};

use super::resources::Object;
use super::session::Session;
use crate::gpu::Workload;

pub struct Descriptors<'a> {
    pub layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    /// By the resource's index in the reflection, and the element.
    pub objects: BTreeMap<(usize, usize), Object<'a>>,
}

impl<'a> Descriptors<'a> {
    pub fn new(session: &Session, workload: &'a Workload) -> VkResult<Self> {
        let types: BTreeMap<_, _> = workload.declarations().map(|(declared, at)| (*at, declared.descriptor)).collect();
        let binding = |(&index, &ty): (&usize, _)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index as u32)
                .descriptor_type(ty)
                .descriptor_count(workload.contents[index].len() as u32)
                .stage_flags(match ty {
                    DescriptorType::INPUT_ATTACHMENT => vk::ShaderStageFlags::FRAGMENT,
                    _ => vk::ShaderStageFlags::ALL,
                })
        };
        let bindings: Vec<_> = types.iter().map(binding).collect();
        let mut descriptors = Self::allocate(session, &bindings, workload.push_constants())?;
        for (index, ty) in types {
            for element in 0..workload.contents[index].len() {
                descriptors.write(session, workload, (index, element), ty)?;
            }
        }
        Ok(descriptors)
    }

    fn allocate(session: &Session, bindings: &[vk::DescriptorSetLayoutBinding], push: Option<&[u8]>) -> VkResult<Self> {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        let set_layout = unsafe { session.create_descriptor_set_layout(&info, None) }?;
        let set_layouts = [session.own(set_layout, ash::Device::destroy_descriptor_set_layout)];

        let range = vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL);
        let range = push.map(|bytes| range.size(bytes.len() as u32));
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(range.as_slice());
        let layout = unsafe { session.create_pipeline_layout(&info, None) }?;
        let layout = session.own(layout, ash::Device::destroy_pipeline_layout);

        let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: binding.descriptor_type,
            descriptor_count: binding.descriptor_count,
        };
        let sizes: Vec<_> = bindings.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = unsafe { session.create_descriptor_pool(&info, None) }?;
        let pool = session.own(pool, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
        let set = unsafe { session.allocate_descriptor_sets(&info) }?[0];
        Ok(Self { layout, set, objects: BTreeMap::new() })
    }

    fn write(
        &mut self,
        session: &Session,
        workload: &'a Workload,
        (index, element): (usize, usize),
        ty: DescriptorType,
    ) -> VkResult<()> {
        let mut buffer = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
        let mut image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
        // The reflection lists a combined image's sampler right after it.
        let last = index + usize::from(ty == DescriptorType::COMBINED_IMAGE_SAMPLER);
        for part in index..=last {
            let contents = &workload.contents[part];
            let object = session.create(&contents[element % contents.len()], ty == DescriptorType::INPUT_ATTACHMENT)?;
            match &object {
                Object::Buffer(created) => buffer.buffer = created.handle,
                Object::Image(created) => image.image_view = created.view,
                Object::Sampler(created) => image.sampler = *created,
            }
            self.objects.insert((part, element), object);
        }
        let (buffers, images) = ([buffer], [image]);
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.set)
            .dst_binding(index as u32)
            .dst_array_element(element as u32)
            .descriptor_type(ty)
            .buffer_info(&buffers)
            .image_info(&images);
        unsafe { session.update_descriptor_sets(&[write], &[]) };
        Ok(())
    }

    pub fn bind(&self, session: &Session, workload: &Workload, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        unsafe {
            session.cmd_bind_pipeline(session.commands, point, pipeline);
            session.cmd_bind_descriptor_sets(session.commands, point, self.layout, 0, &[self.set], &[]);
            if let Some(bytes) = workload.push_constants() {
                session.cmd_push_constants(session.commands, self.layout, vk::ShaderStageFlags::ALL, 0, bytes);
            }
        }
    }
}
