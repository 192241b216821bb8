//! Push constants and draw parameters, on a device without immediates.

use super::gpu::Gpu;
use crate::shaders::per_draw::{both, every_set, plain, pushed, store, vertex_id};

#[test]
fn each_dispatch_of_a_pass_has_its_own_push_constants() {
    // More than one chunk of the buffer holds.
    const COUNT: u32 = 1000;
    let gpu = Gpu::plain();
    let results = gpu.slice(&[0; COUNT as usize]);
    let group = store::set0::Bindings { outs: results.binding() }.create(&gpu.device);
    gpu.compute(&store::PROGRAM, |pass| {
        group.set(pass);
        for slot in 0..COUNT {
            store::set_push_constants(pass, &gpu.pushes, &store::Push { slot, value: slot + 10 });
            pass.dispatch_workgroups(1, 1, 1);
        }
    });
    assert_eq!(gpu.read_slice(&results), (10..COUNT + 10).collect::<Vec<_>>());
}

#[test]
fn a_program_with_push_constants_shares_the_group_of_one_without() {
    let gpu = Gpu::plain();
    let totals = gpu.buffer(&plain::Totals::default());
    let frame: pushed::set0::BindGroup = plain::set0::Bindings { totals: totals.binding() }.create(&gpu.device);
    let [add, shift] = [pushed::PROGRAM, plain::PROGRAM].map(|it| it.load(&gpu.device).create_compute_pipeline());
    gpu.compute(&plain::PROGRAM, |pass| {
        frame.set(pass);
        for amount in 1..=3 {
            pass.set_pipeline(&add);
            pushed::set_push_constants(pass, &gpu.pushes, &pushed::Step { amount });
            pass.dispatch_workgroups(1, 1, 1);
            pass.set_pipeline(&shift);
            pass.dispatch_workgroups(1, 1, 1);
        }
    });
    assert_eq!(gpu.read(&totals).totals[0], 1230);
}

#[test]
fn push_constants_join_the_last_set_if_all_four_are_taken() {
    let gpu = Gpu::plain();
    let totals = gpu.buffer(&every_set::Totals::default());
    let first = gpu.buffer(&every_set::First { first: 100, ..Default::default() });
    let second = gpu.buffer(&every_set::Second { second: 20, ..Default::default() });
    let table = gpu.buffer(&[[1_u32; 64], [2; 64]]);
    let last = every_set::set3::Bindings { last: (&*table).into() };
    gpu.compute(&every_set::PROGRAM, |pass| {
        every_set::set0::Bindings { totals: totals.binding() }.create(&gpu.device).set(pass);
        every_set::set1::Bindings { first: first.binding() }.create(&gpu.device).set(pass);
        every_set::set2::Bindings { second: second.binding() }.create(&gpu.device).set(pass);
        for slot in 0..2 {
            every_set::set_push_constants(pass, &gpu.pushes, &every_set::Place { slot }, &last, [256 * slot]);
            pass.dispatch_workgroups(1, 1, 1);
        }
    });
    assert_eq!(gpu.read(&totals).totals[..3], [121, 122, 0]);
}

#[test]
fn each_draw_has_its_own_parameters_and_push_constants() {
    let gpu = Gpu::plain();
    let colors = gpu.render(&both::PROGRAM, |pass| {
        for (left, blue, base_vertex, base_instance) in [(-1.0, 0.0, 6, 7), (0.0, 1.0, 30, 40)] {
            let parameters = both::DrawParameters { base_vertex, base_instance };
            both::set_push_constants(pass, &gpu.pushes, &both::Stripe { left, blue }, &parameters);
            pass.draw(base_vertex..base_vertex + 3, base_instance..base_instance + 1);
        }
    });
    assert_eq!(colors, [[7, 6, 0], [40, 30, 255]]);
}

#[test]
fn slangs_vertex_id_counts_from_the_base_vertex_in_a_bundle() {
    let gpu = Gpu::plain();
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let pipeline = gpu
        .device
        .create_render_pipeline(&vertex_id::PROGRAM.load(&gpu.device).render_pipeline(&[Some(format.into())]));
    let descriptor =
        wgpu::RenderBundleEncoderDescriptor { color_formats: &[Some(format)], sample_count: 1, ..Default::default() };
    let mut encoder = gpu.device.create_render_bundle_encoder(&descriptor);
    encoder.set_pipeline(&pipeline);
    vertex_id::set_draw_parameters(
        &mut encoder,
        &gpu.pushes,
        &vertex_id::DrawParameters { base_vertex: 5, base_instance: 0 },
    );
    encoder.draw(5..8, 0..1);
    let bundle = encoder.finish(&wgpu::RenderBundleDescriptor::default());
    for _ in 0..2 {
        assert_eq!(gpu.render(&vertex_id::PROGRAM, |pass| pass.execute_bundles([&bundle])), [[0, 255, 0]; 2]);
    }
}
