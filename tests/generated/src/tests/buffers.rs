//! What the host writes into a struct is what the shader reads.
#![expect(clippy::float_cmp, reason = "the numbers are small integers")]

use glam::{Affine3A, Mat3, vec2, vec3};
use shaderx::bytemuck;
use shaderx::host::gpu::Buffer;

use super::support::{STORAGE, dispatch, gpu_for, uniform};
use crate::shaders::{names, shapes, tail};

#[test]
fn padded_transposed_and_runtime_sized_values() {
    let gpu = gpu_for(&shapes::PROGRAM);
    let rotation = Mat3::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    let affine = Affine3A::from_mat3_translation(rotation, vec3(10.0, 20.0, 30.0));
    let values = shapes::Shapes {
        rotation: rotation.into(),
        affine: affine.into(),
        corners: [vec2(1.0, 2.0), vec2(3.0, 4.0)].into(),
        enabled: true.into(),
        scale: 0.5.into(),
        ..Default::default()
    };
    let point = vec3(1.0, 0.0, 2.0);
    let results = Buffer::with_elements(&gpu.device, STORAGE, &shapes::Results::default(), &[point.into(); 3]);
    let group = shapes::set0::Bindings { shapes: uniform(&gpu, &values).binding(), results: results.binding() }
        .create(&gpu.device);
    dispatch(&gpu, &shapes::PROGRAM.load(&gpu.device), |pass| group.set(pass));

    let bytes = gpu.read(&results).unwrap();
    let (header, points) = shapes::Results::split(&bytes).unwrap();
    assert_eq!(header.calls, 1);
    assert_eq!(points, [rotation * point, affine.transform_point3(point), vec3(3.0, 4.0, 0.5)].map(Into::into));
}

#[test]
fn runtime_sized_buffers_know_their_size() {
    assert_eq!([0, 1, 3].map(shapes::Results::size_for), [32, 32, 64]);
    let mut words = [0u32; 14];
    let (header, points) = shapes::Results::split_mut(bytemuck::bytes_of_mut(&mut words)).unwrap();
    assert_eq!(points.len(), 2);
    (header.calls, points[1][2]) = (7, 1.0);
    assert_eq!((words[0], words[10]), (7, 1f32.to_bits()));
    assert!(shapes::Results::split(&bytemuck::bytes_of(&words)[..12]).is_err());
}

#[test]
fn mint_matrices_convert_by_meaning() {
    let columns = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0], [10.0, 11.0, 12.0]];
    let by_row = mint::RowMatrix3x4::from(mint::ColumnMatrix3x4::from(columns));
    let corners = [mint::Vector2 { x: 1.0, y: 2.0 }; 2].into();
    let values = shapes::Shapes { affine: by_row.into(), corners, ..Default::default() };
    assert_eq!(values.affine, columns.into());
    assert_eq!(mint::RowMatrix3x4::from(values.affine), by_row);
    assert_eq!(values.corners[1], [1.0, 2.0]);
}

#[test]
fn members_in_the_padding_of_others() {
    let gpu = gpu_for(&tail::PROGRAM);
    let values = tail::Tail {
        pairs: [[0.0, 0.0], [0.0, 1.0]].into(),
        after_array: 2.0,
        rotation: Mat3::from_diagonal(vec3(0.0, 0.0, 3.0)).into(),
        after_matrix: 4.0,
        ..Default::default()
    };
    let output = Buffer::from_slice(&gpu.device, STORAGE, &[0f32; 4]);
    let group =
        tail::set0::Bindings { tail: uniform(&gpu, &values).binding(), output: (&*output).into() }.create(&gpu.device);
    dispatch(&gpu, &tail::PROGRAM.load(&gpu.device), |pass| group.set(pass));
    assert_eq!(gpu.read(&output).unwrap(), bytemuck::bytes_of(&[1f32, 2.0, 3.0, 4.0]));
}

#[test]
fn awkward_names_bare_types_and_overrides() {
    assert_eq!((names::MAX_LIGHTS, names::PROGRAM_2, names::WORKGROUP_SIZE), (4, -1.5, 8));
    assert_eq!(names::COMPUTE.workgroup_size, [8, 1, 1]);
    assert_eq!(names::Overrides_2::default(), names::Overrides_2 { gain: 2, offset: None });

    let gpu = gpu_for(&names::PROGRAM);
    let words = Buffer::from_slice(&gpu.device, STORAGE, &[0; 8]);
    let group = names::set0::Bindings {
        options: uniform(&gpu, &names::Option { r#box: 1, foo_bar: 2, foo_bar_2: 3, größe: 4 }).binding(),
        r#gen: uniform(&gpu, &names::Overrides { r#dyn: 5 }).binding(),
        words: words.binding(),
        corner: uniform(&gpu, &[0, 0, 0, 6]).binding(),
    }
    .create(&gpu.device);
    let constants = names::Overrides_2 { gain: 7, offset: Some(8) }.constants();
    dispatch(&gpu, &names::PROGRAM.load(&gpu.device).with_constants(&constants), |pass| group.set(pass));
    assert_eq!(gpu.read(&words).unwrap(), bytemuck::bytes_of(&[1u32, 2, 3, 4, 5, 6, 7, 8]));
}

#[test]
fn a_field_may_have_another_default_than_zero() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Globals {
        gain: f32,
        bias: f32,
    }
    shaderx::host::plain_struct!(Globals, size 8 { gain: 0, bias: 4 }, default { gain: 2.5 });
    assert_eq!([Globals::default(), Globals::ZERO], [2.5, 0.0].map(|gain| Globals { gain, bias: 0.0 }));
}
