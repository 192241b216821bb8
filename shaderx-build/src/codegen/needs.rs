//! What a pipeline's code needs of a device, as a `host::Needs`.

use shaderx::compiler::driver::{CollectVec, sort_unique};
use shaderx::compiler::model::{Program, Stage, Varying, WgslFeature};

use super::pipelines::Pipeline;
use super::vertex::{self, VertexBuffer};

/// The most that any of a pipeline's entry points needs.
#[derive(Default)]
struct Needs {
    features: Vec<WgslFeature>,
    vertex_attributes: u32,
    vertex_buffers: u32,
    vertex_stride: u32,
    inter_stage_variables: u32,
    color_attachments: u32,
    workgroup_size: [u32; 3],
    workgroup_invocations: u32,
    workgroup_storage: u32,
}

/// The fields that are not zero, one on a line. `vertex_buffers` has the buffers of each entry point.
pub fn fields(
    program: &Program,
    pipeline: &Pipeline,
    vertex_buffers: &[Vec<VertexBuffer>],
    immediate_size: u32,
) -> Vec<String> {
    let mut needs = Needs::default();
    for &index in &pipeline.entry_points {
        needs.add(program, index, &vertex_buffers[index]);
    }
    if immediate_size > 0 {
        needs.features.push(WgslFeature::Immediates);
    }
    sort_unique(&mut needs.features);

    let mut fields = Vec::new();
    let names =
        |name: fn(WgslFeature) -> Option<&'static str>| needs.features.iter().copied().filter_map(name).collect_vec();
    for (field, names) in
        [("features", names(WgslFeature::webgpu_name)), ("wgpu_features", names(WgslFeature::wgpu_name))]
    {
        if !names.is_empty() {
            fields.push(format!("{field}: &{names:?}"));
        }
    }
    if needs.workgroup_invocations > 0 {
        fields.push(format!("workgroup_size: {:?}", needs.workgroup_size));
    }
    let numbers = [
        ("immediate_size", immediate_size),
        ("vertex_attributes", needs.vertex_attributes),
        ("vertex_buffers", needs.vertex_buffers),
        ("vertex_stride", needs.vertex_stride),
        ("inter_stage_variables", needs.inter_stage_variables),
        ("color_attachments", needs.color_attachments),
        ("workgroup_invocations", needs.workgroup_invocations),
        ("workgroup_storage", needs.workgroup_storage),
    ];
    for (field, number) in numbers {
        if number > 0 {
            fields.push(format!("{field}: {number}"));
        }
    }
    fields
}

fn raise(need: &mut u32, to: u32) {
    *need = to.max(*need);
}

impl Needs {
    fn add(&mut self, program: &Program, index: usize, buffers: &[VertexBuffer]) {
        let entry = &program.interface.entry_points[index];
        if let Some(wgsl) = program.code[entry.module].built_wgsl() {
            self.features.extend(&wgsl.features);
            if entry.stage == Stage::Compute {
                raise(&mut self.workgroup_storage, wgsl.limits.workgroup_storage);
            } else {
                raise(&mut self.inter_stage_variables, wgsl.limits.inter_stage_variables);
            }
        }
        if entry.stage == Stage::Vertex {
            raise(&mut self.vertex_attributes, locations_end(&entry.inputs));
            raise(&mut self.vertex_buffers, buffers.len() as u32);
            raise(&mut self.vertex_stride, buffers.iter().map(|buffer| buffer.stride).max().unwrap_or(0));
        }
        if entry.stage == Stage::Fragment {
            raise(&mut self.color_attachments, locations_end(&entry.outputs));
        }
        if let Some(size) = entry.workgroup_size {
            for (need, len) in self.workgroup_size.iter_mut().zip(size) {
                raise(need, len);
            }
            raise(&mut self.workgroup_invocations, size.into_iter().fold(1, u32::saturating_mul));
        }
    }
}

/// One more than the highest location.
fn locations_end(varyings: &[Varying]) -> u32 {
    varyings.iter().map(|varying| varying.location + vertex::locations(&varying.ty).2).max().unwrap_or(0)
}
