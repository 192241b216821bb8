//! The limits that a program needs of a device.

use super::release;
use super::wgpu::Limits;
use crate::host::{Binding, BindingKind, Needs, Program, Stages};

impl Program {
    /// Raises `limits` to all that this program's code and bindings need, whichever entry points are chosen.
    ///
    /// A runtime-sized array counts with one element, and an override with its default. For another workgroup
    /// size, choose the stage that [`specialized`](crate::host::Stage::specialized) gives.
    pub fn required_limits(&self, mut limits: Limits) -> Limits {
        let mut vertex_buffers = 0;
        for needs in self.needs() {
            raise_for_code(&mut limits, &needs);
            vertex_buffers = needs.vertex_buffers.max(vertex_buffers);
            if let Some(stage) = self.compute {
                let invocations = stage.workgroup_size.into_iter().fold(1, u32::saturating_mul);
                raise_for_workgroup(&mut limits, &needs, stage.workgroup_size, invocations);
            }
        }

        let sets = self.sets();
        let groups = sets.last().map_or(0, |set| set.number + 1);
        raise(&mut limits.max_bind_groups, groups);
        let bindings: Vec<&Binding> = sets.iter().flat_map(|set| set.bindings).collect();
        raise_for_bindings(&mut limits, &bindings);
        let counts = [Stages::VERTEX, Stages::FRAGMENT, Stages::COMPUTE].map(|stage| StageCounts::of(&bindings, stage));
        for stage in &counts {
            stage.raise(&mut limits);
        }
        release::raise_newer_limits(&mut limits, groups, vertex_buffers, &counts);
        limits
    }
}

pub(super) fn raise<T: Ord + Copy>(limit: &mut T, need: T) {
    *limit = need.max(*limit);
}

fn raise_for_code(limits: &mut Limits, needs: &Needs) {
    raise(&mut limits.max_immediate_size, needs.immediate_size);
    raise(&mut limits.max_vertex_attributes, needs.vertex_attributes);
    raise(&mut limits.max_vertex_buffers, needs.vertex_buffers);
    raise(&mut limits.max_vertex_buffer_array_stride, needs.vertex_stride);
    raise(&mut limits.max_inter_stage_shader_variables, needs.inter_stage_variables);
    raise(&mut limits.max_color_attachments, needs.color_attachments);
    raise(&mut limits.max_compute_workgroup_storage_size, needs.workgroup_storage);
    raise_for_workgroup(limits, needs, needs.workgroup_size, needs.workgroup_invocations);
}

fn raise_for_workgroup(limits: &mut Limits, needs: &Needs, [x, y, z]: [u32; 3], invocations: u32) {
    // WGSL that asks for subgroup ids has its whole workgroup along one axis.
    let x = if needs.features.contains(&"subgroups") { invocations } else { x };
    raise(&mut limits.max_compute_workgroup_size_x, x);
    raise(&mut limits.max_compute_workgroup_size_y, y);
    raise(&mut limits.max_compute_workgroup_size_z, z);
    raise(&mut limits.max_compute_invocations_per_workgroup, invocations);
}

/// Raises the limits on bindings that do not go by stage.
fn raise_for_bindings(limits: &mut Limits, bindings: &[&Binding]) {
    let (mut dynamic_uniform_buffers, mut dynamic_storage_buffers) = (0, 0);
    for binding in bindings {
        raise(&mut limits.max_bindings_per_bind_group, binding.number.saturating_add(1));
        match binding.kind {
            BindingKind::UniformBuffer { min_size, dynamic_offset } => {
                raise(&mut limits.max_uniform_buffer_binding_size, min_size);
                dynamic_uniform_buffers += u32::from(dynamic_offset);
            }
            BindingKind::StorageBuffer { min_size, dynamic_offset, .. } => {
                // `Buffer::new` pads what it holds, and all of that is bound.
                raise(&mut limits.max_storage_buffer_binding_size, min_size.next_multiple_of(super::buffer::SIZE_STEP));
                dynamic_storage_buffers += u32::from(dynamic_offset);
            }
            _ => {}
        }
        raise(&mut limits.max_buffer_size, binding.min_size().unwrap_or(0).next_multiple_of(super::buffer::SIZE_STEP));
    }
    raise(&mut limits.max_dynamic_uniform_buffers_per_pipeline_layout, dynamic_uniform_buffers);
    raise(&mut limits.max_dynamic_storage_buffers_per_pipeline_layout, dynamic_storage_buffers);
}

/// How many resources of each kind one stage sees.
#[derive(Default)]
pub(super) struct StageCounts {
    pub uniform_buffers: u32,
    pub storage_buffers: u32,
    pub storage_textures: u32,
    pub acceleration_structures: u32,
    textures: u32,
    samplers: u32,
    array_elements: u32,
    sampler_array_elements: u32,
}

impl StageCounts {
    fn of(bindings: &[&Binding], stage: Stages) -> Self {
        let mut counts = Self::default();
        for binding in bindings.iter().filter(|binding| binding.visibility.contains(stage)) {
            counts.array_elements += binding.array_len.unwrap_or(0);
            match (binding.kind, binding.array_len) {
                (BindingKind::Sampler(_), Some(len)) => counts.sampler_array_elements += len,
                (_, Some(_)) => {}
                (BindingKind::UniformBuffer { .. }, None) => counts.uniform_buffers += 1,
                (BindingKind::StorageBuffer { .. }, None) => counts.storage_buffers += 1,
                (BindingKind::Texture { .. }, None) => counts.textures += 1,
                (BindingKind::StorageTexture { .. } | BindingKind::AtomicTexture { .. }, None) => {
                    counts.storage_textures += 1;
                }
                (BindingKind::Sampler(_), None) => counts.samplers += 1,
                (BindingKind::AccelerationStructure, None) => counts.acceleration_structures += 1,
                // WebGPU counts its planes, and what converts their colours.
                (BindingKind::ExternalTexture, None) => {
                    counts.textures += 4;
                    counts.samplers += 1;
                    counts.uniform_buffers += 1;
                }
            }
        }
        counts
    }

    fn raise(&self, limits: &mut Limits) {
        raise(&mut limits.max_uniform_buffers_per_shader_stage, self.uniform_buffers);
        raise(&mut limits.max_storage_buffers_per_shader_stage, self.storage_buffers);
        raise(&mut limits.max_storage_textures_per_shader_stage, self.storage_textures);
        raise(&mut limits.max_acceleration_structures_per_shader_stage, self.acceleration_structures);
        raise(&mut limits.max_sampled_textures_per_shader_stage, self.textures);
        raise(&mut limits.max_samplers_per_shader_stage, self.samplers);
        raise(&mut limits.max_binding_array_elements_per_shader_stage, self.array_elements);
        raise(&mut limits.max_binding_array_sampler_elements_per_shader_stage, self.sampler_array_elements);
    }
}
