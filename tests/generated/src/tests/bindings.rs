//! Bind groups and vertex buffers.

use std::any::TypeId;

use example_support::Image;
use shaderx::host::gpu::{Buffer, PushBuffer};
use wgpu::{BufferUsages, ShaderStages};

use super::support::{dispatch, draw, gpu_for, read, storage, uniform};
use crate::shaders::shared::{deep::second, first};
use crate::shaders::{gaps, immediate, packed};

#[test]
fn sets_with_gaps_dynamic_offsets_and_push_constants() {
    let gpu = gpu_for(&gaps::PROGRAM);
    let sum = storage(&gpu, &gaps::Sum { sum: 1 });
    let items = Buffer::from_slice(&gpu.device, BufferUsages::UNIFORM, &[[10u32; 64], [20; 64]]);
    let pushes = PushBuffer::new(&gpu.device, &gpu.queue);
    let first = gaps::set0::Bindings { sum: sum.binding() }.create(&gpu.device);
    let third = gaps::set2::Bindings { item: (&*items).into() }.create(&gpu.device);
    dispatch(&gpu, &gaps::PROGRAM.load(&gpu.device), |pass| {
        first.set(pass);
        third.set(pass, [256]);
        gaps::set_push_constants(pass, &pushes, &gaps::Scale { factor: 3 });
    });
    assert_eq!(read(&gpu, &sum).sum, 61);
}

#[test]
fn push_constants_as_immediates() {
    assert_eq!(immediate::PROGRAM.required_features(), wgpu::Features::IMMEDIATES);
    let gpu = gpu_for(&immediate::PROGRAM);
    let sum = storage(&gpu, &immediate::Sum { sum: 1 });
    dispatch(&gpu, &immediate::PROGRAM.load(&gpu.device), |pass| {
        immediate::set0::Bindings { sum: sum.binding() }.create(&gpu.device).set(pass);
        immediate::set_push_constants(pass, &immediate::Step { amount: 41 });
    });
    assert_eq!(read(&gpu, &sum).sum, 42);
}

#[test]
fn programs_share_what_is_equal_and_nothing_else() {
    assert_ne!(TypeId::of::<first::Material>(), TypeId::of::<second::Material>());
    assert_eq!(first::set0::LAYOUT.entries[0].visibility, ShaderStages::VERTEX | ShaderStages::COMPUTE);
    assert_eq!(first::set1::LAYOUT.entries[0].visibility, ShaderStages::VERTEX);

    let gpu = gpu_for(&second::PROGRAM);
    let camera: Buffer<second::Camera> = uniform(&gpu, &first::Camera { position: [1.0, 2.0, 3.0, 4.0] });
    let shared: second::set0::BindGroup = first::set0::Bindings { camera: camera.binding() }.create(&gpu.device);
    let material = storage(&gpu, &second::Material::default());
    dispatch(&gpu, &second::PROGRAM.load(&gpu.device), |pass| {
        shared.set(pass);
        second::set1::Bindings { material: material.binding() }.create(&gpu.device).set(pass);
    });
    assert_eq!(read(&gpu, &material), second::Material { color: [1.0, 2.0, 3.0, 4.0] });
}

#[test]
fn packed_and_per_instance_attributes_and_texture_arrays() {
    assert_eq!([size_of::<packed::Vertex>(), size_of::<packed::Weights>(), size_of::<packed::Instance>()], [12, 4, 8]);
    let gpu = gpu_for(&packed::PROGRAM);
    let device = &gpu.device;
    // The triangle is out of sight until the second instance shifts it back.
    let vertices =
        [[9.0, -1.0], [13.0, -1.0], [9.0, 3.0]].map(|position| packed::Vertex { position, color: [51, 0, 0, 255] });
    let vertices = Buffer::from_slice(device, BufferUsages::VERTEX, &vertices);
    let weights = [packed::Weights { weight: 5.0.into(), ..Default::default() }; 3];
    let weights = Buffer::from_slice(device, BufferUsages::VERTEX, &weights);
    let instances = [[0.0, 0.0], [-10.0, 0.0]].map(|shift| packed::Instance { shift });
    let instances = Buffer::from_slice(device, BufferUsages::VERTEX, &instances);
    let layers =
        [[0, 255, 255, 0], [0, 255, 0, 0]].map(|texel| gpu.upload(&Image { size: [1, 1], pixels: vec![texel] }));
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor::default());

    let color = draw(&gpu, &packed::PROGRAM, |pass| {
        packed::set0::Bindings { layers: layers.each_ref(), layers_sampler: [&sampler; 2] }.create(device).set(pass);
        pass.set_vertex_buffer(packed::VERTEX_SLOT, vertices.slice(..));
        pass.set_vertex_buffer(packed::WEIGHTS_SLOT, weights.slice(..));
        pass.set_vertex_buffer(packed::INSTANCE_SLOT, instances.slice(..));
    });
    assert_eq!(color, [255, 0, 255]);
}
