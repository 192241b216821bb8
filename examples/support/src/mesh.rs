//! Shapes as lists of triangles.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec2};

/// One corner of a triangle.
pub struct Corner {
    /// Where it is.
    pub position: Vec3,
    /// Which way the surface faces there.
    pub normal: Vec3,
    /// Its texture coordinates, from 0 to 1.
    pub uv: Vec2,
}

/// The two triangles of the unit square.
const SQUARE: [Vec2; 6] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y];

/// A ring of radius 1 around the Y axis.
pub fn torus() -> impl Iterator<Item = Corner> {
    const STEPS: u16 = 64;
    let cells = (0..STEPS * STEPS).map(|cell| vec2(f32::from(cell / STEPS), f32::from(cell % STEPS)));
    cells.flat_map(|cell| SQUARE.map(|corner| (cell + corner) / f32::from(STEPS))).map(|uv| {
        let around = Quat::from_rotation_y(uv.x * TAU);
        let normal = around * Vec2::from_angle(uv.y * TAU).extend(0.0);
        Corner { position: around * Vec3::X + normal * 0.42, normal, uv }
    })
}

/// A cube with edges of length 1 around the origin.
pub fn cube() -> impl Iterator<Item = Corner> {
    [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z].into_iter().flat_map(|normal| {
        let turn = Quat::from_rotation_arc(Vec3::Z, normal);
        SQUARE.map(|uv| Corner { position: turn * (uv - 0.5).extend(0.5), normal, uv })
    })
}
