//! What is drawn, in the shaders' own types.

use std::array;
use std::f32::consts::TAU;

use example_support::mesh::{self, Corner};
use glam::camera::rh;
use glam::{Mat4, Quat, Vec3, vec3};

use crate::shaders::surface::skinned::Skin;
use crate::shaders::surface::{Camera, JOINT_COUNT, Material, Object, Pose, Sun, Vertex};

/// A mesh, and the objects that have it.
pub struct Model {
    pub vertices: Vec<Vertex>,
    pub skin: Option<Vec<Skin>>,
    pub material: Material,
    pub objects: Vec<Object>,
}

/// The distance between two joints of a stalk.
const BONE: f32 = 0.8;
const MATTE: Material = Material { tint: Vec3::ONE, glow: 0.0 };

pub fn models() -> [Model; 4] {
    let rigid =
        |corners: Vec<Corner>, material, objects| Model { vertices: vertices(&corners), skin: None, material, objects };
    let floor = object(vec3(0.0, -0.1, 0.0), vec3(30.0, 0.2, 30.0), Vec3::splat(0.3));
    let lamp = object(vec3(0.0, 0.9, 0.0), Vec3::splat(0.6), Vec3::ONE);
    [
        rigid(mesh::cube().collect(), MATTE, vec![floor]),
        rigid(mesh::cube().collect(), Material { tint: vec3(0.5, 0.7, 1.0), glow: 0.0 }, crates()),
        rigid(mesh::torus().collect(), Material { tint: vec3(1.0, 0.4, 0.1), glow: 6.0 }, vec![lamp]),
        stalks(),
    ]
}

fn vertices(corners: &[Corner]) -> Vec<Vertex> {
    let packed = |normal: Vec3| normal.extend(0.0).to_array().map(|component| (component * 127.0) as i8);
    corners.iter().map(|corner| Vertex { position: corner.position, normal: packed(corner.normal) }).collect()
}

/// No mesh reaches further from its origin than a stalk does.
fn object(place: Vec3, scale: Vec3, color: Vec3) -> Object {
    let world_from_local = Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, place);
    Object { world_from_local, color, radius: scale.max_element() * BONE * JOINT_COUNT as f32 }
}

/// A grid around the middle, much of which is out of sight.
fn crates() -> Vec<Object> {
    let mut crates = Vec::new();
    for x in -7..=7_i8 {
        for z in -7..=7_i8 {
            if x.abs().max(z.abs()) > 2 {
                let place = vec3(f32::from(x) * 2.0, 0.35, f32::from(z) * 2.0);
                crates.push(object(place, Vec3::splat(0.7), Vec3::splat(0.6)));
            }
        }
    }
    crates
}

/// Columns of small cubes, which bend with the pose.
fn stalks() -> Model {
    const SEGMENTS: u8 = 12;
    const STALKS: u8 = 5;
    let length = BONE * JOINT_COUNT as f32 / f32::from(SEGMENTS);
    let mut corners = Vec::new();
    for segment in 0..SEGMENTS {
        let place = |position: Vec3| (position + Vec3::Y * (f32::from(segment) + 0.5)) * vec3(0.4, length, 0.4);
        corners.extend(mesh::cube().map(|corner| Corner { position: place(corner.position), ..corner }));
    }
    let skin = |corner: &Corner| {
        let along = (corner.position.y / BONE - 0.5).clamp(0.0, JOINT_COUNT as f32 - 1.0);
        let weight = (along.fract() * 255.0) as u8;
        Skin { joints: [along.floor() as u8, along.ceil() as u8, 0, 0], weights: [255 - weight, weight, 0, 0] }
    };
    let stalk = |index: u8| {
        let angle = f32::from(index) / f32::from(STALKS) * TAU;
        object(vec3(angle.cos(), 0.0, angle.sin()) * 3.2, Vec3::ONE, vec3(0.15, 0.6, 0.1))
    };
    let (skin, objects) = (Some(corners.iter().map(skin).collect()), (0..STALKS).map(stalk).collect());
    Model { vertices: vertices(&corners), skin, material: MATTE, objects }
}

/// Each joint turns a little further than the one below it.
pub fn pose(seconds: f32) -> Pose {
    let mut joint = Mat4::IDENTITY;
    let bend = |index: usize| {
        let pivot = Mat4::from_translation(Vec3::Y * BONE * index as f32);
        let angle = if index == 0 { 0.0 } else { 0.45 * (2.0 * seconds).cos() };
        joint *= pivot * Mat4::from_rotation_z(angle) * pivot.inverse();
        joint
    };
    Pose { joints: array::from_fn(bend) }
}

pub fn camera(aspect: f32, seconds: f32) -> Camera {
    let eye = Quat::from_rotation_y(seconds / 8.0) * vec3(2.0, 7.0, 10.0);
    let clip_from_world =
        rh::proj::directx::perspective(0.7, aspect, 0.5, 40.0) * rh::view::look_at_mat4(eye, Vec3::Y * 0.5, Vec3::Y);
    let [x, y, z, w] = array::from_fn(|row| clip_from_world.row(row));
    let planes = [w + x, w - x, w + y, w - y, z, w - z].map(|plane| plane / plane.truncate().length());
    Camera { clip_from_world, planes }
}

pub fn sun() -> Sun {
    let direction = vec3(0.5, 0.8, -0.35).normalize();
    let view = rh::view::look_at_mat4(direction * 25.0, Vec3::ZERO, Vec3::Y);
    let clip_from_world = rh::proj::directx::orthographic(-22.0, 22.0, -22.0, 22.0, 1.0, 50.0) * view;
    Sun { clip_from_world, direction, ..Default::default() }
}
