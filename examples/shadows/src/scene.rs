//! What is drawn, in the shaders' own types.

use std::f32::consts::TAU;

use example_support::mesh;
use glam::camera::rh;
use glam::{Mat4, Quat, Vec3, vec3};

use crate::shaders::shadow::{Frame, Instance, Vertex};

pub fn cube() -> Vec<Vertex> {
    let vertex = |corner: mesh::Corner| Vertex {
        in_position: corner.position.into(),
        in_normal: corner.normal.extend(0.0).to_array().map(|component| (component * 127.0) as i8),
    };
    mesh::cube().map(vertex).collect()
}

/// A floor, and a ring of turning pillars.
pub fn instances(seconds: f32) -> Vec<Instance> {
    const PILLARS: u8 = 12;
    let floor = Mat4::from_scale_rotation_translation(vec3(11.0, 0.2, 11.0), Quat::IDENTITY, vec3(0.0, -0.1, 0.0));
    let pillar = |index: u8| {
        let angle = f32::from(index) / f32::from(PILLARS) * TAU;
        let size = vec3(0.6, 0.8 + 0.6 * f32::from(index % 3), 0.6);
        let place = vec3(3.2 * angle.cos(), size.y / 2.0, 3.2 * angle.sin());
        let hue = |third: f32| (135.0 + 120.0 * (angle - third * TAU / 3.0).cos()) as u8;
        Instance {
            in_model: Mat4::from_scale_rotation_translation(size, Quat::from_rotation_y(angle + seconds), place).into(),
            in_color: [hue(0.0), hue(1.0), hue(2.0), 255],
        }
    };
    (0..PILLARS).map(pillar).chain([Instance { in_model: floor.into(), in_color: [150, 150, 150, 255] }]).collect()
}

pub fn frame(aspect: f32, seconds: f32) -> Frame {
    let looking_from = |eye| rh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y);
    let camera = rh::proj::directx::perspective(0.7, aspect, 0.5, 40.0) * looking_from(vec3(4.0, 7.0, 10.0));
    let towards_sun = Quat::from_rotation_y(seconds / 5.0) * vec3(-0.7, 0.8, 0.35).normalize();
    let sun = rh::proj::directx::orthographic(-8.0, 8.0, -8.0, 8.0, 1.0, 24.0) * looking_from(towards_sun * 12.0);
    Frame {
        camera_from_world: camera.into(),
        sun_from_world: sun.into(),
        towards_sun: towards_sun.into(),
        ..Default::default()
    }
}
