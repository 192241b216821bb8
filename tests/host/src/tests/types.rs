//! The settings `types`, `vectors` and `derives`, and one buffer for a block and the struct that it wraps.

use bytemuck::Zeroable;
use glam::{Mat3, Mat4, Vec3, Vec4, ivec2, vec3};
use shaderx::host::gpu::Buffer;
use wgpu::BufferUsages;
use wgpu::util::DrawIndirectArgs;

use super::gpu::Gpu;
use crate::own::Camera;
use crate::shaders::types::{self, bare, replaced_in_glsl, replaced_in_wgsl, saved, wrapped};

#[test]
fn one_buffer_and_one_bind_group_serve_a_block_and_a_bare_struct() {
    let gpu = Gpu::plain();
    let from_wgsl = gpu.buffer(&bare::Params { gain: 3.0, mode: 1 });
    let params = wrapped::Params { gain: 2.0, mode: 0, ..Default::default() };
    let from_glsl = gpu.buffer(&wrapped::ParamsBlock { params });
    let items = gpu.slice(&[bare::Item { place: [1.0; 2] }; 2]);
    let groups: [bare::set0::BindGroup; 2] = [
        wrapped::set0::Bindings { params_block: from_wgsl.binding(), items: items.binding() }.create(&gpu.device),
        bare::set0::Bindings { params: from_glsl.binding(), items: items.binding() }.create(&gpu.device),
    ];
    for group in &groups {
        gpu.dispatch(&bare::PROGRAM, |pass| group.set(pass));
        gpu.dispatch(&wrapped::PROGRAM, |pass| group.set(pass));
    }
    assert_eq!(gpu.read_slice(&items), [6.0, 12.0].map(|both| bare::Item { place: [both; 2] }));
}

#[test]
fn own_and_foreign_types_bind_where_the_generated_ones_did() {
    let gpu = Gpu::plain();
    let mut camera = Camera::zeroed();
    (camera.view_proj.0[12], camera.lamps[1].power, camera.jitter[1]) = (7.0, 8.0, 9.0);
    let camera = gpu.buffer(&camera);

    let draws: Buffer<replaced_in_glsl::Draws> = Buffer::zeroed(&gpu.device, BufferUsages::STORAGE, 1);
    let bindings = replaced_in_glsl::set0::Bindings { camera_block: camera.binding(), draws: draws.binding() };
    gpu.dispatch(&replaced_in_glsl::PROGRAM, |pass| bindings.create(&gpu.device).set(pass));
    let (header, rest) = draws.read_elements(&gpu.device, &gpu.queue).wait().unwrap();
    let draws: [DrawIndirectArgs; 2] = [header.first, rest[0]];
    assert_eq!([draws[0].vertex_count, draws[1].instance_count], [7, 8]);

    let draws = gpu.slice(&draws);
    let bindings = replaced_in_wgsl::set0::Bindings { camera: camera.binding(), draws: draws.binding() };
    gpu.dispatch(&replaced_in_wgsl::PROGRAM, |pass| bindings.create(&gpu.device).set(pass));
    assert_eq!(gpu.read_slice(&draws)[1].first_vertex, 9);
}

#[test]
fn vectors_are_glams_where_their_bytes_agree() {
    let gpu = Gpu::plain();
    let body = gpu.buffer(&types::glam::Body {
        pose: Mat4::from_translation(vec3(1.0, 2.0, 3.0)),
        forces: [Vec4::ZERO, Vec4::W],
        cell: ivec2(-1, -2),
        inertia: Mat3::IDENTITY.into(),
        ..Default::default()
    });
    let tight = gpu.buffer(&types::glam::Tight { lead: 0.0, unaligned: [10.0; 4], loose: Vec3::splat(100.0) });
    let group = types::glam::set0::Bindings { body: body.binding(), tight: tight.binding() }.create(&gpu.device);
    gpu.dispatch(&types::glam::PROGRAM, |pass| group.set(pass));
    let body = gpu.read(&body);
    assert_eq!((body.velocity, body.cell), (vec3(111.0, 112.0, 113.0), ivec2(-1, -1)));
}

#[test]
fn vectors_are_mints() {
    let gpu = Gpu::plain();
    let probe =
        gpu.buffer(&types::mint::Probe { place: mint::Vector3 { x: 0.0, y: 0.0, z: 4.0 }, ..Default::default() });
    let group = types::mint::set0::Bindings { probe: probe.binding() }.create(&gpu.device);
    gpu.dispatch(&types::mint::PROGRAM, |pass| group.set(pass));
    assert_eq!(gpu.read(&probe).size, mint::Vector2 { x: 0, y: 4 });
}

#[test]
fn serde_writes_the_values_without_their_padding() {
    let mut preset =
        saved::Preset { gain: 2.0, turn: Mat3::IDENTITY.into(), taps: [0.5, 0.25].into(), ..Default::default() };
    preset.curve[39] = [1.0; 4];
    let text = serde_json::to_string(&preset).unwrap();
    assert!(
        text.starts_with(r#"{"gain":2.0,"turn":[[1.0,0.0,0.0],[0.0,1.0,0.0],[0.0,0.0,1.0]],"taps":[0.5,0.25],"#),
        "{text}"
    );
    assert!(text.ends_with(r#"[1.0,1.0,1.0,1.0]],"stop":{"at":0.0}}"#), "{text}");
    assert_eq!(serde_json::from_str::<saved::Preset>(&text).unwrap(), preset);
    assert!(serde_json::from_str::<saved::Preset>(&text.replace("0.5,", "")).is_err());
}
