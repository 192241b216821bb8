//! A Metal host that knows only what was generated for it.

use shaderx::bytemuck::{bytes_of, pod_read_unaligned};
use shaderx::compiler::model::{Msl, Value};
use shaderx::host::metal::{BufferAddress, Usage};
use shaderx::host::{self, NotBuilt, Stages};
use shaderx::layout::Scalar;
use shaderx_tests::msl::{self, Dispatch};

use crate::shaders::metal::arguments::{self, COMPUTE, metal};
use crate::shaders::packed;

fn code() -> Msl {
    Msl::new(COMPUTE.msl, COMPUTE.msl_version)
}

fn slot(slot: usize) -> Option<u32> {
    slot.try_into().ok()
}

#[test]
fn a_kernel_is_fed_through_an_argument_buffer_and_function_constants() {
    let NotBuilt = COMPUTE.wgsl;
    let (code, constants) = (code(), arguments::Overrides { factor: 10, constant1: 2 }.constants());
    let mut dispatch = Dispatch::new(&code, COMPUTE.msl_entry_point, COMPUTE.specialized(&constants).workgroup_size);
    for host::Constant { id, value, .. } in constants {
        let bits = pod_read_unaligned::<u32>(value.unwrap().bytes()).into();
        dispatch.constants.insert(id, Value { scalar: Scalar::U32, bits });
    }
    let size = u32::try_from(arguments::Totals::size_for(2)).unwrap();
    dispatch.add_buffer(slot(metal::TOTALS_BUFFER), &vec![0; size as usize]);
    dispatch.add_buffer(slot(metal::BUFFER_SIZES_BUFFER), bytes_of(&arguments::BufferSizes { totals: size }));
    let mut address = |bytes: &[u8]| BufferAddress(dispatch.add_buffer(None, bytes));
    let table = metal::Set1 {
        base: address(bytes_of(&arguments::Base { start: 1 << 40, ..Default::default() })),
        terms: [3, 4].map(|value| address(bytes_of(&arguments::Term { value }))),
        ..Default::default()
    };
    dispatch.add_buffer(slot(metal::SET1_BUFFER), bytes_of(&table));

    let buffers = msl::run(&dispatch).unwrap();
    assert_eq!(arguments::Totals::split(&buffers[0]).unwrap().1, [(1 << 40) + 32, (1 << 40) + 42]);
}

#[test]
fn clang_lays_the_argument_buffer_out_alike() {
    let layouts = msl::layouts(&code()).unwrap();
    let table = layouts.values().find(|layout| layout.offsets.contains_key("terms_")).unwrap();
    assert_eq!(table.size as usize, size_of::<metal::Set1>());
    for member in metal::SET1_RESIDENT.iter().filter(|member| member.field != "unused") {
        assert_eq!(table.offsets[&format!("{}_", member.field)] as usize, member.offset);
    }
}

#[test]
fn all_but_samplers_are_resident() {
    let resident: Vec<_> = metal::SET1_RESIDENT.iter().map(|it| (it.field, it.count, it.usage, it.stages)).collect();
    let expected = [("base", 1, Usage::Read), ("unused", 1, Usage::Read), ("terms", 2, Usage::ReadWrite)];
    assert_eq!(resident, expected.map(|(field, count, usage)| (field, Some(count), usage, Stages::COMPUTE)));
}

#[test]
fn an_acceleration_structure_has_a_buffer_slot_or_an_id() {
    use crate::shaders::metal::rays::{COMPUTE, metal};
    assert_eq!([metal::ROOM_BUFFER, metal::HITS_BUFFER, metal::SET1_BUFFER], [0, 1, 2]);
    let table = metal::Set1 { props: [5, 6].map(host::metal::AccelerationStructureId) };
    let layouts = msl::layouts(&Msl::new(COMPUTE.msl, COMPUTE.msl_version)).unwrap();
    assert_eq!(layouts["DescriptorSet1"].size as usize, bytes_of(&table).len());
    assert_eq!((metal::SET1_RESIDENT[0].count, metal::SET1_RESIDENT[0].usage), (Some(2), Usage::Read));
}

#[test]
fn vertex_buffers_have_slots_and_formats() {
    use packed::metal::{INSTANCE_BUFFER, LAYERS_SAMPLER, LAYERS_TEXTURE, VERTEX_BUFFER, WEIGHTS_BUFFER};
    assert_eq!([VERTEX_BUFFER, WEIGHTS_BUFFER, INSTANCE_BUFFER, LAYERS_TEXTURE, LAYERS_SAMPLER], [0, 1, 2, 0, 0]);
    let attributes = packed::Vertex::LAYOUT.attributes.iter().map(|it| (it.location, it.offset, it.format.metal()));
    // `MTLVertexFormatFloat2` and `MTLVertexFormatUChar4Normalized`.
    assert_eq!(attributes.collect::<Vec<_>>(), [(0, 0, 29), (2, 8, 9)]);
}

#[test]
fn what_an_address_leads_to_has_a_struct() {
    use crate::shaders::metal::list::{self, COMPUTE, Item, Items, Node, metal};
    let code = Msl::new(COMPUTE.msl, COMPUTE.msl_version);
    let mut dispatch = Dispatch::new(&code, COMPUTE.msl_entry_point, COMPUTE.workgroup_size);
    dispatch.add_buffer(slot(metal::TOTAL_BUFFER), &[0; 4]);
    let items = [1.0, 20.0].map(|weight| Item { at: [9.0; 3], weight });
    let own = dispatch.add_buffer(None, &[bytes_of(&Items { count: 2 }), bytes_of(&items)].concat());
    let next = dispatch.add_buffer(None, bytes_of(&Node { shift: [1.0, 2.0, 3.0], own, ..Default::default() }));
    let first = dispatch.add_buffer(None, bytes_of(&Node { next, ..Default::default() }));
    dispatch.add_buffer(slot(metal::ROOTS_BUFFER), bytes_of(&list::Roots { first, other: 0 }));

    assert_eq!(msl::run(&dispatch).unwrap()[0], 23_f32.to_le_bytes());
    assert_eq!((Items::size_for(2), size_of::<list::NeverFollowed>()), (36, 48));
}

#[test]
fn a_slang_pointer_steps_by_the_size_of_its_struct() {
    use crate::shaders::metal::pointers::{Body, COMPUTE, Pointers, metal};
    let code = Msl::new(COMPUTE.msl, COMPUTE.msl_version);
    let mut dispatch = Dispatch::new(&code, COMPUTE.msl_entry_point, COMPUTE.workgroup_size);
    dispatch.add_buffer(slot(metal::RESULTS_BUFFER), &[0; 4]);
    let parent = dispatch.add_buffer(None, bytes_of(&Body { at: [1.0, 2.0, 3.0], ..Default::default() }));
    let turn = host::Matrix::from_columns([[10.0, 40.0], [20.0, 50.0], [30.0, 60.0]]);
    let bodies = dispatch.add_buffer(None, bytes_of(&[Body::default(), Body { parent, turn, ..Default::default() }]));
    dispatch.add_buffer(slot(metal::ROOTS_BUFFER), bytes_of(&Pointers { bodies }));
    assert_eq!(msl::run(&dispatch).unwrap()[0], 62_f32.to_le_bytes());
}

#[test]
fn a_stage_has_what_metal_must_be_told() {
    let constants = arguments::Overrides { factor: 1, constant1: 96 }.constants();
    assert_eq!(COMPUTE.specialized(&constants).max_total_threads_per_threadgroup(), 96);
    assert_eq!(COMPUTE.msl_options, host::metal::CompileOptions::DEFAULT);
    let vertex = packed::VERTEX;
    assert_eq!(vertex.msl_entry_point_for_triangles, vertex.msl_entry_point);
    assert!(vertex.msl.contains(&format!("vertex PointOutput_ {}(", vertex.msl_entry_point_for_points)));
}
