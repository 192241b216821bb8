//! Runs any program as raw SPIR-V and as WGSL, and compares the pixels and the stores.

mod metal;
mod partner;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shaderx::compiler::model::{Interface, Program, Stage, Value};
use shaderx::layout::Scalar;

pub use self::metal::compare_metal;
pub use self::partner::{add_partners, vertex_partner};
use crate::gpu::{Platform, Readback, Workload};
use crate::shader::Shader;
use crate::vulkan_target;

/// How much an agreement proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// Neither drew or stored anything.
    Blank,
    /// Both drew and stored the same.
    Marked,
}

/// Groups shaders into programs, and writes a partner for each lone vertex or fragment stage.
pub fn programs(shaders: impl IntoIterator<Item = Shader>) -> Vec<Vec<Shader>> {
    let mut programs = BTreeMap::<_, Vec<Shader>>::new();
    for shader in shaders {
        programs.entry(program_name(&shader.path)).or_default().push(shader);
    }
    let mut programs: Vec<_> = programs.into_values().collect();
    add_partners(&mut programs);
    programs
}

/// Where and how a program is run.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// What runs the WGSL.
    pub platform: Platform,
    /// Whose driver runs the raw SPIR-V.
    pub reference: Platform,
    /// The samples of each pixel. With several, only the draws whose colours can be resolved are made.
    pub samples: u32,
}

impl Setup {
    /// Both sides on one driver, with one sample.
    pub fn on(platform: Platform) -> Self {
        Self { platform, reference: platform, samples: 1 }
    }
}

/// Compares the raw SPIR-V with the WGSL on wgpu.
pub fn compare(shaders: &[Shader], program: &Program) -> Result<Agreement, String> {
    compare_with(Setup::on(Platform::Native), shaders, program)
}

/// Compares every pipeline that the program's entry points make, with the specialization constants
/// at their defaults and again at other values.
pub fn compare_with(setup: Setup, shaders: &[Shader], program: &Program) -> Result<Agreement, String> {
    compare_runs(setup, shaders, &program.interface, |workload| setup.platform.run_wgsl(workload, program))
}

/// Likewise for the target `spirv`, on the platform's driver.
pub fn compare_spirv(setup: Setup, shaders: &[Shader], program: &Program) -> Result<Agreement, String> {
    let modules: Vec<&[u32]> = vulkan_target::modules(program)?.into_iter().map(|it| &it.words[..]).collect();
    compare_runs(setup, shaders, &program.interface, |workload| {
        setup.platform.run_spirv(&workload.with_spirv(&modules)?)
    })
}

fn compare_runs(
    setup: Setup,
    shaders: &[Shader],
    interface: &Interface,
    run_translation: impl Fn(&Workload) -> Result<Readback, String>,
) -> Result<Agreement, String> {
    let spirv: Vec<_> = shaders.iter().map(|shader| &shader.spirv[..]).collect();
    let mut settings = vec![BTreeMap::new(), other_constants(interface)];
    settings.dedup();
    let mut agreement = Agreement::Blank;
    for entry_points in pipelines(interface) {
        let mut workload = Workload::new(interface, &entry_points, &spirv)?;
        workload.workgroups = 2;
        workload.samples = setup.samples;
        if setup.samples > 1 && !workload.can_be_multisampled() {
            continue;
        }
        for constants in &settings {
            workload.constants.clone_from(constants);
            // WebGPU goes first, since it reports a missing feature where Vulkan would crash.
            let actual = run_translation(&workload)?;
            let expected = setup.reference.run_spirv(&workload)?;
            let outcome = workload.compare(&expected, &actual);
            outcome
                .map_err(|error| if constants.is_empty() { error } else { format!("with constants set: {error}") })?;
            if workload.left_a_mark(&expected) {
                agreement = Agreement::Marked;
            }
        }
    }
    Ok(agreement)
}

/// Each compute entry point, and each pair of a vertex and a fragment one that fit, with the stages between them.
pub fn pipelines(interface: &Interface) -> Vec<Vec<usize>> {
    let dispatches = interface.entry_points_of(Stage::Compute).into_iter().map(|compute| vec![compute]);
    let between = [Stage::TessellationControl, Stage::TessellationEvaluation, Stage::Geometry];
    let [control, evaluation, geometry] = between.map(|stage| interface.entry_points_of(stage));
    if control.len() != evaluation.len() {
        return dispatches.collect();
    }
    let between = [control, evaluation, geometry].concat();
    let draws = interface.pairs.iter().map(|pair| [&[pair.vertex], &between[..], &[pair.fragment]].concat());
    dispatches.chain(draws).collect()
}

/// A value other than its default for each constant.
pub fn other_constants(interface: &Interface) -> BTreeMap<u32, Value> {
    let other = |Value { scalar, bits }| match scalar {
        Scalar::Bool => Value { scalar, bits: bits ^ 1 },
        Scalar::F32 => Value { scalar, bits: (f32::from_bits(bits as u32) + 0.25).to_bits().into() },
        _ => Value { scalar, bits: (bits as u32).wrapping_add(1).into() },
    };
    interface.overrides.iter().filter_map(|constant| Some((constant.id, other(constant.default?)))).collect()
}

/// What the files of one program have in common: the path without its extensions. HLSL files stand
/// alone, since their raw SPIR-V links by order and not by semantic.
fn program_name(path: &Path) -> PathBuf {
    if path.extension().is_some_and(|extension| extension == "hlsl") {
        return path.to_owned();
    }
    path.with_file_name(path.file_prefix().unwrap_or_default())
}
