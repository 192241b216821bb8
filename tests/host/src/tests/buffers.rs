//! Buffers that are made from a count, measured by a shader, and read back.

use std::panic::{self, AssertUnwindSafe};

use shaderx::host::gpu::Buffer;
use wgpu::BufferUsages;

use super::gpu::Gpu;
use crate::shaders::lengths::{after_header, bare, unmeasured};
use crate::shaders::limits::big;

/// What `run` gives, or the message that it panics with.
fn outcome(run: impl FnOnce() -> u32) -> Result<u32, String> {
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|payload| *payload.downcast::<String>().unwrap())
}

#[test]
fn a_length_after_a_header_is_true_or_refused() {
    let gpu = Gpu::plain();
    let length = |count: u32| {
        let items = vec![0.0; count as usize];
        let list = Buffer::with_elements(&gpu.device, BufferUsages::STORAGE, &after_header::List::default(), &items);
        let result = gpu.slice(&[0]);
        let group = after_header::set0::Bindings { list: list.binding(), outs: result.binding() }.create(&gpu.device);
        gpu.dispatch(&after_header::PROGRAM, |pass| group.set(pass));
        gpu.read_slice(&result)[0]
    };
    for count in 0..4 {
        let message = outcome(|| length(count)).unwrap_err();
        assert!(
            message.contains(&format!("`list`, and would see 4 elements where the buffer has {count}")),
            "{message}"
        );
    }
    assert_eq!([4, 5, 7].map(length), [4, 5, 7]);
}

#[test]
fn an_empty_list_is_not_counted_as_one() {
    let gpu = Gpu::plain();
    let result = gpu.slice(&[0]);
    let length = |lights| {
        let group = bare::set0::Bindings { lights, outs: result.binding() }.create(&gpu.device);
        gpu.dispatch(&bare::PROGRAM, |pass| group.set(pass));
        gpu.read_slice(&result)[0]
    };
    let [empty, one] = [0, 1].map(|count| Buffer::<bare::Lights>::zeroed(&gpu.device, BufferUsages::STORAGE, count));
    let empty_slice = gpu.slice::<[f32; 4]>(&[]);
    for lights in [empty.binding(), empty_slice.binding()] {
        assert!(outcome(|| length(lights)).unwrap_err().contains("where the buffer has 0"));
    }
    assert_eq!(length(one.binding()), 1);
}

#[test]
fn a_list_that_no_shader_measures_may_be_empty() {
    let gpu = Gpu::plain();
    for count in [0, 3] {
        let queue: Buffer<unmeasured::Queue> = Buffer::zeroed(&gpu.device, BufferUsages::STORAGE, count);
        let group = unmeasured::set0::Bindings { queue: queue.binding() }.create(&gpu.device);
        gpu.dispatch(&unmeasured::PROGRAM, |pass| group.set(pass));
        let (header, entries) = pollster::block_on(queue.read_elements(&gpu.device, &gpu.queue)).unwrap();
        assert_eq!((header.count, entries, queue.len()), (1, vec![[0.0; 4]; count], count));
    }
}

#[test]
fn slices_of_any_size_and_usage_are_read_back() {
    let gpu = Gpu::plain();
    for usage in [BufferUsages::INDEX, BufferUsages::MAP_READ] {
        for elements in [&[][..], &[1_u16, 2, 3]] {
            let buffer = Buffer::from_slice(&gpu.device, usage, elements);
            assert_eq!([gpu.read_slice(&buffer), gpu.read_slice(&buffer)], [elements; 2]);
        }
    }
}

#[test]
fn a_block_of_16_mib_never_touches_the_stack() {
    let gpu = Gpu::only_for(&big::PROGRAM);
    let mut grid = big::Grid::boxed();
    grid.frame = 1_000_000;
    let grid = Buffer::new(&gpu.device, BufferUsages::STORAGE, &*grid);
    gpu.dispatch(&big::PROGRAM, |pass| big::set0::Bindings { grid: grid.binding() }.create(&gpu.device).set(pass));
    let grid = grid.read(&gpu.device, &gpu.queue).wait().unwrap();
    assert_eq!(grid.cells[999_999..=1_000_000], [[0.0; 4], [1.0; 4]]);
}
