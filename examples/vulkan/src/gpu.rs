//! A device without a window, buffers, and a picture of one pass. None of this has to do with shaders.

use std::mem::ManuallyDrop;
use std::slice;

use ash::{Device, Entry, vk};
use example_support::{Image, Result};

pub const EXTENT: vk::Extent2D = vk::Extent2D { width: 256, height: 256 };
pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

pub struct Gpu {
    pub device: Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

pub struct Buffer {
    pub handle: vk::Buffer,
    mapped: *mut u8,
}

impl Gpu {
    /// Takes the first device of Vulkan 1.3 that can draw.
    pub unsafe fn new() -> Result<Self> {
        // The loader must stay for as long as its device.
        let entry = ManuallyDrop::new(unsafe { Entry::load() }?);
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { entry.create_instance(&info, None) }?;
        for physical in unsafe { instance.enumerate_physical_devices() }? {
            let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
            let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS));
            let version = unsafe { instance.get_physical_device_properties(physical) }.api_version;
            let Some(family) = family.filter(|_| version >= vk::API_VERSION_1_3) else { continue };

            let queue_family = family as u32;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
            let mut features =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = unsafe { instance.create_device(physical, &info, None) }?;
            let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
            return Ok(Self { device, queue_family, memory });
        }
        Err("no device has Vulkan 1.3".into())
    }

    pub unsafe fn buffer(&self, usage: vk::BufferUsageFlags, contents: &[u8]) -> Result<Buffer> {
        let (device, info) = (&self.device, vk::BufferCreateInfo::default().size(contents.len() as u64).usage(usage));
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let handle = device.create_buffer(&info, None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(handle), visible)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.copy_from(contents.as_ptr(), contents.len());
            Ok(Buffer { handle, mapped })
        }
    }

    unsafe fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(fits).ok_or("the device has no such memory")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// The picture of what `draw` records.
    pub unsafe fn capture(&self, draw: impl FnOnce(vk::CommandBuffer)) -> Result<Image> {
        let (device, pixels) = (&self.device, (EXTENT.width * EXTENT.height) as usize);
        let color = vk::ImageAspectFlags::COLOR;
        let range = vk::ImageSubresourceRange::default().aspect_mask(color).level_count(1).layer_count(1);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(color).layer_count(1);
        unsafe {
            let (image, view) = self.render_target(range)?;
            let readback = self.buffer(vk::BufferUsageFlags::TRANSFER_DST, &vec![0; 4 * pixels])?;
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
            let pool = device.create_command_pool(&pool, None)?;
            let commands = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&commands)?[0];
            let barrier = |old_layout| self.barrier(commands, image, range, old_layout);

            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            barrier(vk::ImageLayout::UNDEFINED);
            let black = vk::ClearValue { color: vk::ClearColorValue { float32: [0.0, 0.0, 0.0, 1.0] } };
            let attachment =
                vk::RenderingAttachmentInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL);
            let attachments = [attachment.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(black)];
            let pass = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1);
            device.cmd_begin_rendering(commands, &pass.color_attachments(&attachments));
            draw(commands);
            device.cmd_end_rendering(commands);
            barrier(vk::ImageLayout::GENERAL);
            let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(EXTENT.into());
            device.cmd_copy_image_to_buffer(commands, image, vk::ImageLayout::GENERAL, readback.handle, &[region]);
            barrier(vk::ImageLayout::GENERAL);
            device.end_command_buffer(commands)?;

            let (queue, buffers) = (device.get_device_queue(self.queue_family, 0), [commands]);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            let pixels = slice::from_raw_parts(readback.mapped.cast(), pixels).to_vec();
            Ok(Image { size: [EXTENT.width, EXTENT.height], pixels })
        }
    }

    unsafe fn render_target(&self, range: vk::ImageSubresourceRange) -> Result<(vk::Image, vk::ImageView)> {
        let device = &self.device;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(EXTENT.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        unsafe {
            let image = device.create_image(&info, None)?;
            let memory =
                self.allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty())?;
            device.bind_image_memory(image, memory, 0)?;
            let view = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            Ok((image, device.create_image_view(&view.format(FORMAT).subresource_range(range), None)?))
        }
    }

    /// All that follows, on the host too, waits for all that came before. The image is then in the general layout.
    unsafe fn barrier(
        &self,
        commands: vk::CommandBuffer,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        old_layout: vk::ImageLayout,
    ) {
        let (all, written) = (vk::PipelineStageFlags2::ALL_COMMANDS, vk::AccessFlags2::MEMORY_WRITE);
        let used = written | vk::AccessFlags2::MEMORY_READ;
        let memory = vk::MemoryBarrier2::default().src_stage_mask(all).src_access_mask(written);
        let memory = [memory.dst_stage_mask(all | vk::PipelineStageFlags2::HOST).dst_access_mask(used)];
        let layout = vk::ImageMemoryBarrier2::default().image(image).subresource_range(range);
        let layout = layout.src_stage_mask(all).dst_stage_mask(all).dst_access_mask(used);
        let layout = [layout.old_layout(old_layout).new_layout(vk::ImageLayout::GENERAL)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&memory).image_memory_barriers(&layout);
        unsafe { self.device.cmd_pipeline_barrier2(commands, &dependency) };
    }
}
