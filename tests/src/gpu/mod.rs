//! Runs one workload twice on a software driver: as raw SPIR-V through Vulkan, and as WGSL through
//! wgpu or a browser. Everything that is bound follows from the reflection.

pub mod browser;
mod buffer;
mod compare;
mod layout;
pub mod opengl;
mod texture;
pub mod vulkan;
pub mod webgpu;
mod workload;

use std::fmt;

use shaderx::compiler::model::Program;

pub use self::buffer::{Leaf, fill, leaves, plausible, plausible_size};
pub use self::compare::Readback;
pub use self::texture::SEVERAL_SAMPLES;
pub use self::workload::{Content, Workload};

/// An implementation of WebGPU, and the Vulkan driver under it. Drivers round and filter differently,
/// so WGSL is compared with the SPIR-V on the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    /// wgpu, on the software driver that Vulkan's loader finds: lavapipe, unless `VK_DRIVER_FILES` names another.
    Native,
    /// Chromium, on its own SwiftShader.
    Browser,
}

impl Platform {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Native, Self::Browser];

    /// The name of its Vulkan driver.
    pub fn driver(self) -> &'static str {
        match self {
            Self::Native => "lavapipe",
            Self::Browser => "SwiftShader",
        }
    }

    /// Runs the raw SPIR-V on the driver.
    pub fn run_spirv(self, workload: &Workload) -> Result<Readback, String> {
        vulkan::run_on(self, workload)
    }

    /// Runs `program`'s WGSL.
    pub fn run_wgsl(self, workload: &Workload, program: &Program) -> Result<Readback, String> {
        match self {
            Self::Native => webgpu::run(workload, program),
            Self::Browser => browser::run(workload, program),
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Native => "wgpu",
            Self::Browser => "Chromium",
        })
    }
}
