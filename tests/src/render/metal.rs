//! Runs a kernel as raw SPIR-V and as Metal code, and compares the stores.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Program, ResourceKind, Role, Stage};

use super::Agreement;
use crate::gpu::{Content, Readback, Workload, vulkan};
use crate::msl::{self, Dispatch};
use crate::shader::{self, Shader};

/// `None` unless the program is a kernel that the Metal judge can run: the judge has no textures, and
/// its subgroups are of another size than the driver's.
pub fn compare_metal(shaders: &[Shader], program: &Program) -> Option<Result<Agreement, String>> {
    let (interface, source) = (&program.interface, &shader::msl(&program.code[0]).ok()?.source);
    let kernel = *interface.entry_points_of(Stage::Compute).first()?;
    let has_only_buffers = interface.resources.iter().all(|it| matches!(it.kind, ResourceKind::Buffer { .. }));
    (has_only_buffers && !source.contains("simd") && !source.contains("quad_"))
        .then(|| compare(shaders, program, kernel))
}

fn compare(shaders: &[Shader], program: &Program, kernel: usize) -> Result<Agreement, String> {
    let workload = Workload::new(&program.interface, &[kernel], &[&shaders[0].spirv])?;
    let (mut keys, mut buffers) = (Vec::new(), Vec::new());
    for (index, resource) in program.interface.resources.iter().enumerate() {
        for (element, content) in workload.contents[index].iter().enumerate() {
            if let (Content::Buffer(bytes), Role::Declared | Role::PushConstants) = (content, &resource.role) {
                keys.push((index, element));
                buffers.push(((resource.set, resource.binding), bytes.clone()));
            }
        }
    }
    let stored = msl::run(&Dispatch::of_program(program, kernel, &buffers, &BTreeMap::new())?)?;
    let expected = vulkan::run(&workload)?;
    workload
        .compare(&expected, &Readback { resources: keys.into_iter().zip(stored).collect(), ..Readback::default() })?;
    Ok(if workload.left_a_mark(&expected) { Agreement::Marked } else { Agreement::Blank })
}
