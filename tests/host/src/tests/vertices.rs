//! Vertex buffers: shared layouts, WGSL's input structs, and the app's own type.

use super::gpu::Gpu;
use crate::own::Corner;
use crate::shaders::vertices::{borrowing, mesh, own_type, two_structs};

/// A triangle that covers the left half of the target, and not the middle of the right.
const LEFT: [[f32; 2]; 3] = [[-5.0, 0.0], [0.0, -3.0], [0.0, 3.0]];

#[test]
fn a_pass_reads_part_of_another_programs_vertices() {
    let gpu = Gpu::plain();
    let vertices = gpu.slice(&LEFT.map(|position| mesh::Vertex { normal: [0.0, 1.0, 0.0], position }));
    let colors = gpu.render(&borrowing::PROGRAM, |pass| {
        borrowing::set_vertex_buffers(pass, &vertices);
        pass.draw(0..3, 0..1);
    });
    assert_eq!(colors, [[255; 3], [0; 3]]);
    assert_eq!(gpu.draw(&mesh::PROGRAM, |pass| mesh::set_vertex_buffers(pass, &vertices)), [0, 255, 0]);
}

#[test]
fn each_variant_reads_the_vertices_of_its_namesake() {
    let gpu = Gpu::plain();
    let vertices = gpu.slice(&LEFT.map(|position| mesh::wide::Vertex { position, ..Default::default() }));
    let colors = gpu.render(&borrowing::Variant { wide: true }.program(), |pass| {
        borrowing::wide::set_vertex_buffers(pass, &vertices);
        pass.draw(0..3, 0..1);
    });
    assert_eq!(colors, [[255; 3], [0; 3]]);
}

#[test]
fn wgsls_input_structs_are_a_buffer_each() {
    let gpu = Gpu::plain();
    let vertices: Vec<two_structs::Vertex> = LEFT.map(|[x, y]| two_structs::VIn { position: [x + 9.0, y] }).into();
    let instance = two_structs::InstanceIn { offset: [-9.0, 0.0], color: [1.0, 0.0, 1.0, 1.0] };
    let (vertices, instances) = (gpu.slice(&vertices), gpu.slice(&[two_structs::Instance::default(), instance]));
    let color = gpu.draw(&two_structs::PROGRAM, |pass| two_structs::set_vertex_buffers(pass, &vertices, &instances));
    assert_eq!(color, [255, 0, 255]);
}

#[test]
fn the_apps_own_type_is_a_vertex() {
    let gpu = Gpu::plain();
    let vertices = gpu.slice(&LEFT.map(|position| Corner { position, shade: 0.2 }));
    assert_eq!(gpu.draw(&own_type::PROGRAM, |pass| own_type::set_vertex_buffers(pass, &vertices)), [51; 3]);
}
