//! What only native wgpu has, from GLSL, HLSL and Slang. Each runs beside the raw SPIR-V, through its typed bindings.

use example_support::Gpu;
use shaderx::bytemuck::{self, Zeroable};
use shaderx::host::gpu::Buffer;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BufferUsages, TextureUsages};

use super::passthrough::each_code;
use super::support::{STORAGE, read, storage};
use crate::shaders::dialect::{bindless, bindless_slang, float_atomics, texel_atomics, traced, views, wide, wide_hlsl};

/// A row of texels in each of `layers`.
fn texture(gpu: &Gpu, texels: &[u32], layers: u32, usage: TextureUsages) -> wgpu::TextureView {
    let width = u32::try_from(texels.len()).unwrap() / layers;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height: 1, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R32Uint,
        usage: usage | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let bytes = bytemuck::cast_slice(texels);
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, TextureDataOrder::default(), bytes);
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

fn texels(gpu: &Gpu, view: &wgpu::TextureView) -> Vec<u32> {
    let size = view.texture().size();
    let rows = vec![[0_u32; 64]; size.depth_or_array_layers as usize];
    let buffer = Buffer::from_slice(&gpu.device, BufferUsages::COPY_DST | BufferUsages::COPY_SRC, &rows);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(256), rows_per_image: Some(1) };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    gpu.submit(|encoder| encoder.copy_texture_to_buffer(view.texture().as_image_copy(), destination, size));
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&gpu.read(&buffer).unwrap());
    words.chunks(64).flat_map(|row| &row[..size.width as usize]).copied().collect()
}

#[test]
fn integers_of_64_bits_and_their_atomics() {
    each_code(&wide::PROGRAM, |gpu, code| {
        let buffer = storage(gpu, &wide::Wide::zeroed());
        let group = wide::set0::Bindings { wide: buffer.binding() }.create(&gpu.device);
        code.dispatch(gpu, &wide::PROGRAM, |pass| group.set(pass));
        let quotients = [1, 2, 3, 4].map(|step: i64| -(step << 40) / (step + 2));
        assert_eq!(read(gpu, &buffer), wide::Wide { sum: 15 * 0xffff_ffff, least: -4 << 40, quotients });
    });
}

#[test]
fn integers_of_64_bits_in_hlsl() {
    each_code(&wide_hlsl::PROGRAM, |gpu, code| {
        let before = [7, 0x1234_5678_9abc_def0_u64];
        let buffer = Buffer::from_slice(&gpu.device, STORAGE, &before);
        let group = wide_hlsl::set0::Bindings { words: buffer.binding() }.create(&gpu.device);
        code.dispatch(gpu, &wide_hlsl::PROGRAM, |pass| group.set(pass));
        let expected = before.map(|word| word.wrapping_mul(0x1_0000_0001).wrapping_add(word >> 33));
        assert_eq!(gpu.read(&buffer).unwrap(), bytemuck::bytes_of(&expected));
    });
}

#[test]
#[ignore = "needs a driver with float atomics, such as lavapipe of Mesa 26"]
fn atomics_on_floats() {
    each_code(&float_atomics::PROGRAM, |gpu, code| {
        let sums = float_atomics::Sums { sum: 8.0, swapped: 3.0, ..Default::default() };
        let buffer = storage(gpu, &sums);
        let group = float_atomics::set0::Bindings { sums: buffer.binding() }.create(&gpu.device);
        code.dispatch(gpu, &float_atomics::PROGRAM, |pass| group.set(pass));
        assert_eq!(read(gpu, &buffer), float_atomics::Sums { sum: 9.5, swapped: -2.5, old: 3.0 });
    });
}

#[test]
fn atomics_on_texels() {
    each_code(&texel_atomics::PROGRAM, |gpu, code| {
        let counts = &texture(gpu, &[100, 9, 16, 0], 1, TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC);
        let group = texel_atomics::set0::Bindings { counts }.create(&gpu.device);
        code.dispatch(gpu, &texel_atomics::PROGRAM, |pass| group.set(pass));
        assert_eq!(texels(gpu, counts), [110, 21, 19, 12]);
    });
}

#[test]
fn unsized_arrays_with_an_index_for_each_invocation() {
    each_code(&bindless::PROGRAM, |gpu, code| {
        let maps = [1, 2, 3].map(|value| texture(gpu, &[value], 1, TextureUsages::TEXTURE_BINDING));
        let lists = [10, 20].map(|first| storage(gpu, &bindless::List { first }));
        let lists = &lists.each_ref().map(|list| list.as_entire_buffer_binding());
        let arrays = bindless::set1::Bindings { maps: &maps.each_ref(), lists }.create(&gpu.device);
        let buffer = storage(gpu, &bindless::Picked::zeroed());
        let group = bindless::set0::Bindings { picked: buffer.binding() }.create(&gpu.device);
        code.dispatch(gpu, &bindless::PROGRAM, |pass| {
            group.set(pass);
            arrays.set(pass);
        });
        assert_eq!(read(gpu, &buffer).picked, [11, 12, 23, 21]);
    });
    assert_eq!(bindless::set1::SET.bindings[0].array_len, Some(4));
}

#[test]
fn a_sized_array_in_slang() {
    each_code(&bindless_slang::PROGRAM, |gpu, code| {
        let maps = [1, 2, 3].map(|value| texture(gpu, &[value], 1, TextureUsages::TEXTURE_BINDING));
        let arrays = bindless_slang::set1::Bindings { maps: &maps.each_ref() }.create(&gpu.device);
        let buffer = Buffer::from_slice(&gpu.device, STORAGE, &[0_u32; 4]);
        let group = bindless_slang::set0::Bindings { picked: buffer.binding() }.create(&gpu.device);
        code.dispatch(gpu, &bindless_slang::PROGRAM, |pass| {
            group.set(pass);
            arrays.set(pass);
        });
        assert_eq!(gpu.read(&buffer).unwrap(), bytemuck::bytes_of(&[3_u32, 2, 1, 3]));
    });
}

#[test]
fn each_view_has_its_index() {
    each_code(&views::PROGRAM, |gpu, code| {
        let [vertex, fragment] =
            [views::VERTEX, views::FRAGMENT].map(|stage| code.load(gpu, &views::PROGRAM, &stage.entry_point()));
        let (shaders, targets) = (views::PROGRAM.load(&gpu.device), [Some(wgpu::TextureFormat::R32Uint.into())]);
        let (mut descriptor, multiview_mask) = (shaders.render_pipeline(&targets), 0b11.try_into().ok());
        descriptor.multiview_mask = multiview_mask;
        descriptor.vertex = wgpu::VertexState { module: &vertex.0, entry_point: Some(vertex.1), ..descriptor.vertex };
        descriptor.fragment = descriptor.fragment.map(|it| wgpu::FragmentState {
            module: &fragment.0,
            entry_point: Some(fragment.1),
            ..it
        });

        let view = &texture(gpu, &[0, 0], 2, TextureUsages::RENDER_ATTACHMENT);
        let ops = wgpu::Operations::default();
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments,
                multiview_mask,
                ..Default::default()
            });
            pass.set_pipeline(&gpu.device.create_render_pipeline(&descriptor));
            pass.draw(0..3, 0..1);
        });
        assert_eq!(texels(gpu, view), [10, 21]);
    });
}

/// One instance, with the custom index 9, of the triangle (0, 0), (1, 0), (0, 1) at a distance of 2.
fn one_triangle(gpu: &Gpu) -> wgpu::Tlas {
    let corners = [[0.0_f32, 0.0, 2.0], [1.0, 0.0, 2.0], [0.0, 1.0, 2.0]];
    let vertices = Buffer::from_slice(&gpu.device, BufferUsages::BLAS_INPUT, &corners);
    let size = wgpu::BlasTriangleGeometrySizeDescriptor {
        vertex_format: wgpu::VertexFormat::Float32x3,
        vertex_count: 3,
        index_format: None,
        index_count: None,
        flags: wgpu::AccelerationStructureGeometryFlags::OPAQUE,
    };
    let (flags, update_mode) =
        (wgpu::AccelerationStructureFlags::empty(), wgpu::AccelerationStructureUpdateMode::Build);
    let sizes = wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors: vec![size.clone()] };
    let blas = gpu.device.create_blas(&wgpu::CreateBlasDescriptor { label: None, flags, update_mode }, sizes);
    let mut scene =
        gpu.device.create_tlas(&wgpu::CreateTlasDescriptor { label: None, max_instances: 1, flags, update_mode });
    let identity = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    scene[0] =
        Some(wgpu::TlasInstance::new(&blas, identity, 9, 0xff, 0, wgpu::AccelerationStructureInstanceFlags::empty()));
    let geometry = wgpu::BlasGeometries::TriangleGeometries(vec![wgpu::BlasTriangleGeometry {
        size: &size,
        vertex_buffer: &vertices,
        first_vertex: 0,
        vertex_stride: 12,
        index_buffer: None,
        first_index: None,
        transform_buffer: None,
        transform_buffer_offset: None,
    }]);
    gpu.submit(|encoder| {
        encoder.build_acceleration_structures([&wgpu::BlasBuildEntry { blas: &blas, geometry }], [&scene]);
    });
    scene
}

#[test]
#[ignore = "needs a driver with ray queries, such as lavapipe of Mesa 26"]
fn a_ray_hits_and_another_misses() {
    each_code(&traced::PROGRAM, |gpu, code| {
        let buffer = storage(gpu, &traced::Hits::zeroed());
        let group = traced::set0::Bindings { hits: buffer.binding(), scene: &one_triangle(gpu) }.create(&gpu.device);
        code.dispatch(gpu, &traced::PROGRAM, |pass| group.set(pass));
        let hit = traced::Hit { distance: 2.0, instance: 9, primitive: 0, is_front: 0, barycentrics: [0.25, 0.5] };
        assert_eq!(read(gpu, &buffer).hits, [hit, traced::Hit { distance: -1.0, ..traced::Hit::zeroed() }]);
    });
}
