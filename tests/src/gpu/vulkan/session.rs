//! The device, and the objects and commands of one run.

use std::cell::RefCell;
use std::ops::Deref;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::prelude::VkResult;
use ash::vk;

use crate::gpu::Platform;
use crate::{chromium, tools};

/// A software driver has one queue family and one memory type, which is host-visible and coherent.
struct Driver {
    /// Keeps the library loaded.
    _entry: ash::Entry,
    device: ash::Device,
    queue: Mutex<vk::Queue>,
    limits: vk::PhysicalDeviceLimits,
}

impl Driver {
    fn of(platform: Platform) -> &'static Self {
        static LAVAPIPE: LazyLock<Driver> =
            LazyLock::new(|| Driver::open(None).unwrap_or_else(|error| tools::missing("lavapipe", error)));
        static SWIFTSHADER: LazyLock<Driver> = LazyLock::new(|| {
            let library = chromium::folder().join("libvk_swiftshader.so");
            Driver::open(Some(&library)).unwrap_or_else(|error| tools::missing("Chromium's SwiftShader", error))
        });
        match platform {
            Platform::Native => &LAVAPIPE,
            Platform::Browser => &SWIFTSHADER,
        }
    }

    /// The software device of a driver's own library, or else of Vulkan's loader.
    fn open(library: Option<&Path>) -> Result<Self, Box<dyn std::error::Error>> {
        let entry = match library {
            Some(library) => unsafe { ash::Entry::load_from(library) }?,
            None => unsafe { ash::Entry::load() }?,
        };
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { entry.create_instance(&info, None) }?;
        let (physical, properties) = unsafe { instance.enumerate_physical_devices() }?
            .into_iter()
            .map(|physical| (physical, unsafe { instance.get_physical_device_properties(physical) }))
            .find(|(_, properties)| properties.device_type == vk::PhysicalDeviceType::CPU)
            .ok_or("Vulkan has no software device")?;

        let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
        let mut all =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
        unsafe { instance.get_physical_device_features2(physical, &mut all) };
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut all);
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        let queue = Mutex::new(unsafe { device.get_device_queue(0, 0) });
        Ok(Self { _entry: entry, device, queue, limits: properties.limits })
    }
}

/// Records one command buffer, and destroys what was made for it when dropped.
pub struct Session {
    driver: &'static Driver,
    pub commands: vk::CommandBuffer,
    destructors: RefCell<Vec<Box<dyn FnOnce()>>>,
}

type Destructor<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

impl Session {
    pub fn begin(platform: Platform) -> VkResult<Self> {
        let mut session =
            Self { driver: Driver::of(platform), commands: vk::CommandBuffer::null(), destructors: RefCell::default() };
        let pool = unsafe { session.create_command_pool(&Default::default(), None) }?;
        let pool = session.own(pool, ash::Device::destroy_command_pool);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        session.commands = unsafe { session.allocate_command_buffers(&info) }?[0];
        unsafe { session.begin_command_buffer(session.commands, &Default::default()) }?;
        Ok(session)
    }

    pub fn max_push_constants(&self) -> usize {
        self.driver.limits.max_push_constants_size as usize
    }

    /// Has `object` destroyed with the session.
    pub fn own<T: Copy + 'static>(&self, object: T, destroy: Destructor<T>) -> T {
        let device = &self.driver.device;
        self.destructors.borrow_mut().push(Box::new(move || unsafe { destroy(device, object, None) }));
        object
    }

    pub fn allocate(&self, needs: vk::MemoryRequirements) -> VkResult<vk::DeviceMemory> {
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        Ok(self.own(unsafe { self.allocate_memory(&info, None) }?, ash::Device::free_memory))
    }

    /// Orders everything recorded so far before all that follows, on the device and the host.
    pub fn barrier(&self) {
        let all = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(all)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(all)];
        unsafe { self.cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().memory_barriers(&barriers)) };
    }

    /// Runs the commands and waits for them.
    pub fn submit(&self) -> VkResult<()> {
        self.barrier();
        let queue = self.driver.queue.lock().unwrap_or_else(PoisonError::into_inner);
        unsafe {
            self.end_command_buffer(self.commands)?;
            self.queue_submit(
                *queue,
                &[vk::SubmitInfo::default().command_buffers(&[self.commands])],
                vk::Fence::null(),
            )?;
            self.queue_wait_idle(*queue)
        }
    }
}

impl Deref for Session {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.driver.device
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy());
    }
}
