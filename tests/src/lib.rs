//! The outside judges that the tests, the survey and the benchmarks share.

pub mod chromium;
pub mod generator;
pub mod gpu;
pub mod kernel;
pub mod msl;
pub mod opengl;
pub mod render;
pub mod shader;
pub mod spirv;
pub mod tools;
pub mod verdict;
pub mod vulkan_target;
pub mod wgsl;
