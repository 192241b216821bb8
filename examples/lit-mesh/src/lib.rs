//! A lit, textured mesh from GLSL. `main.rs` draws it into a PNG, and the example `web` on a canvas.

use example_support::{Gpu, Image, begin_pass, depth_test, mesh};
use glam::camera::rh;
use glam::{Mat3, Mat4, Vec3, vec3};
use shaderx::host::Program;
use shaderx::host::gpu::Buffer;
use wgpu::BufferUsages;

mod lit {
    shaderx::include_shader!("shaders/lit");
}

/// What the device must be able to run.
pub const PROGRAMS: [Program; 1] = [lit::PROGRAM];
/// The width and height of the picture.
pub const SIZE: [u32; 2] = [640, 480];

/// Draws the mesh into `target`, which has this size and an sRGB `format`.
pub fn draw(gpu: &Gpu, target: &wgpu::TextureView, format: wgpu::TextureFormat) {
    let device = &gpu.device;

    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        depth_stencil: Some(depth_test()),
        ..lit::PROGRAM.load(device).render_pipeline(&[Some(format.into())])
    });
    let vertices: Vec<_> = mesh::torus()
        .map(|corner| lit::Vertex {
            position: corner.position.into(),
            normal: corner.normal.into(),
            uv: corner.uv.into(),
        })
        .collect();
    let vertex_buffer = Buffer::from_slice(device, BufferUsages::VERTEX, &vertices);
    let scene = Buffer::new(device, BufferUsages::UNIFORM, &scene());
    let linear = wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let bindings = lit::set0::Bindings {
        scene: scene.binding(),
        albedo: &gpu.upload(&checkerboard()),
        albedo_sampler: &device.create_sampler(&linear),
    };
    let group = bindings.create(device);

    gpu.submit(|encoder| {
        let mut pass = begin_pass(encoder, Some(target), &gpu.depth_buffer(SIZE));
        pass.set_pipeline(&pipeline);
        group.set(&mut pass);
        lit::set_vertex_buffers(&mut pass, &vertex_buffer);
        pass.draw(0..vertices.len() as u32, 0..1);
    });
}

fn scene() -> lit::Scene {
    let eye = vec3(0.0, 1.9, 3.2);
    let view = rh::view::look_at_mat4(eye, vec3(0.0, -0.1, 0.0), Vec3::Y);
    let projection = rh::proj::directx::perspective(0.75, SIZE[0] as f32 / SIZE[1] as f32, 0.1, 10.0);
    let model = Mat4::from_rotation_z(0.3) * Mat4::from_rotation_x(0.25);
    lit::Scene {
        view_projection: (projection * view).into(),
        model: model.into(),
        normal_matrix: Mat3::from_mat4(model).inverse().transpose().into(),
        eye: eye.into(),
        exposure: 1.5,
        lights: [
            lit::Light { position: [-2.5, 3.0, 2.5], power: 22.0, color: [1.0, 0.93, 0.8], ..Default::default() },
            lit::Light { position: [3.0, -0.5, 1.0], power: 3.0, color: [0.3, 0.5, 1.0], ..Default::default() },
        ],
    }
}

fn checkerboard() -> Image {
    const SIDE: u32 = 512;
    let texel = |index: u32| match (index % SIDE / 32 + index / SIDE / 64) % 2 {
        0 => [235, 230, 220, 255],
        _ => [215, 75, 30, 255],
    };
    Image { size: [SIDE; 2], pixels: (0..SIDE * SIDE).map(texel).collect() }
}
