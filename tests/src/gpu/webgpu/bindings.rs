//! Bind groups and their layouts.

use std::collections::BTreeMap;

use super::Gpu;
use super::resources::Object;
use crate::gpu::Workload;
use crate::gpu::layout::Binding;

pub struct Bindings<'a> {
    pub layout: wgpu::PipelineLayout,
    pub groups: Vec<wgpu::BindGroup>,
    pub immediates: Option<&'a [u8]>,
    entries: Vec<Entry>,
}

struct Entry {
    /// The resource's index in the reflection, and the element.
    key: (usize, usize),
    set: u32,
    layout: wgpu::BindGroupLayoutEntry,
    object: Object,
}

impl<'a> Bindings<'a> {
    pub fn new(gpu: &Gpu, workload: &'a Workload) -> Self {
        let entry = |Binding { key, set, layout, content }| Entry { key, set, layout, object: gpu.create(content) };
        let entries: Vec<_> = workload.bindings().into_iter().map(entry).collect();
        let sets = entries.iter().map(|entry| entry.set + 1).max().unwrap_or(0);
        let (layouts, groups): (Vec<_>, Vec<_>) = (0..sets).map(|set| group(gpu, &entries, set)).unzip();
        let immediates = workload.immediates();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: immediates.map_or(0, |bytes| bytes.len() as u32),
        });
        Self { layout, groups, immediates, entries }
    }

    pub fn read(&self, gpu: &Gpu, workload: &Workload) -> BTreeMap<(usize, usize), Vec<u8>> {
        let writable = self.entries.iter().filter(|entry| workload.is_writable(entry.key.0));
        writable.map(|entry| (entry.key, gpu.read(&entry.object))).collect()
    }
}

fn group(gpu: &Gpu, entries: &[Entry], set: u32) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let (layouts, entries): (Vec<_>, Vec<_>) = entries
        .iter()
        .filter(|entry| entry.set == set)
        .map(|Entry { layout, object, .. }| {
            (*layout, wgpu::BindGroupEntry { binding: layout.binding, resource: object.as_binding() })
        })
        .unzip();
    let layout =
        gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &layouts });
    let group =
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}
