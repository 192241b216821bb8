//! Prints the median times to fill structs and write them to memory that stands for a mapped
//! buffer: with shaderx, with encase, and for a copy of as many finished bytes.

use std::hint::black_box;
use std::time::Instant;

use glam::{Mat3, Mat4, Vec2, Vec3};

mod shader {
    shaderx::include_shader!("shaders/instances.wgsl");
}

const COUNT: usize = 100_000;

#[derive(encase::ShaderType)]
struct Instance {
    transform: Mat4,
    normal_transform: Mat3,
    color: Vec3,
    material: u32,
    uv_offset: Vec2,
}

fn instance(index: usize) -> Instance {
    let x = index as f32;
    Instance {
        transform: Mat4::from_translation(Vec3::new(x, 1.0, 2.0)),
        normal_transform: Mat3::from_diagonal(Vec3::splat(x)),
        color: Vec3::new(0.5, x, 0.25),
        material: index as u32,
        uv_offset: Vec2::splat(x),
    }
}

fn generated_instance(index: usize) -> shader::Instance {
    let it = instance(index);
    shader::Instance {
        transform: it.transform.into(),
        normal_transform: it.normal_transform.into(),
        color: it.color.into(),
        material: it.material,
        uv_offset: it.uv_offset.into(),
        ..Default::default()
    }
}

/// Returns the bytes that `upload` writes.
fn time(mut upload: impl FnMut(&mut [u8])) -> Vec<u8> {
    let mut mapped = vec![shader::Instance::default(); COUNT];
    let mut times = [0.0; 51].map(|_| {
        let start = Instant::now();
        upload(black_box(bytemuck::cast_slice_mut(&mut mapped)));
        start.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    println!("{}", times[times.len() / 2]);
    bytemuck::cast_slice(&mapped).to_vec()
}

fn main() {
    let cast = time(|mapped| {
        for (index, slot) in bytemuck::cast_slice_mut(mapped).iter_mut().enumerate() {
            *slot = generated_instance(index);
        }
    });
    let mut instances = Vec::with_capacity(COUNT);
    let packed = time(|mapped| {
        instances.clear();
        instances.extend((0..COUNT).map(instance));
        encase::StorageBuffer::new(mapped).write(&instances).unwrap();
    });
    assert!(cast == packed, "the two wrote different bytes");
    time(|mapped| mapped.copy_from_slice(&cast));
}
