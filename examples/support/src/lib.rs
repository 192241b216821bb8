//! What the examples need that has nothing to do with shaders: a device, meshes and PNG files.

mod gpu;
mod image;
pub mod mesh;

pub use self::gpu::{COLOR_FORMAT, Gpu, begin_pass, depth_test};
pub use self::image::Image;

/// Any error, which `main` prints.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
