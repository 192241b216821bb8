//! Types that an app had before it used shaderx. The setting `types` puts them in the generated code.
#![expect(missing_docs, reason = "the fields are those of the shaders")]

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Camera {
    pub view_proj: OtherLibrarysMatrix,
    pub lamps: [Light; 2],
    pub jitter: [f32; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct OtherLibrarysMatrix(pub [f32; 16]);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Light {
    pub color: glam::Vec3,
    pub power: f32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Corner {
    pub position: [f32; 2],
    pub shade: f32,
}

// SAFETY: floats without padding.
unsafe impl Zeroable for Camera {}
// SAFETY: as above.
unsafe impl Pod for Camera {}
// SAFETY: as above.
unsafe impl Zeroable for Corner {}
// SAFETY: as above.
unsafe impl Pod for Corner {}
