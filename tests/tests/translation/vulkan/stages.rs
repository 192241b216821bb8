//! The stages that only Vulkan has.

use std::fs;
use std::path::PathBuf;

use rspirv::spirv::Op;
use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::{Program, Stage};
use shaderx::compiler::{self, Diagnostic, Options};
use shaderx_tests::gpu::Platform;
use shaderx_tests::render::{self, Agreement, Setup};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;
use shaderx_tests::vulkan_target;

use crate::cases;

fn files(stem: &str) -> Vec<PathBuf> {
    cases::all("stages").into_iter().filter(|path| path.file_prefix().is_some_and(|own| own == stem)).collect()
}

fn build(paths: &[PathBuf], options: &Options) -> Result<Program, Vec<Diagnostic>> {
    let outcomes = driver::compile(&paths.iter().map(Job::new).collect::<Vec<_>>());
    compiler::translate(&outcomes.into_iter().map(|outcome| outcome.module).collect::<Result<Vec<_>, _>>()?, options)
}

fn validated(stem: &str) -> Program {
    let program = build(&files(stem), &vulkan_target::options()).unwrap();
    for module in vulkan_target::modules(&program).unwrap() {
        vulkan_target::check(module).unwrap_or_else(|error| panic!("{stem}: {error}"));
    }
    program
}

/// The first error of a case, once one of its files is edited.
fn error_after_edit(file: &str, old: &str, new: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut copies = Vec::new();
    for path in files(file.split('.').next().unwrap()) {
        let (copy, text) = (folder.path().join(cases::name(&path)), fs::read_to_string(&path).unwrap());
        fs::write(&copy, if cases::name(&path) == file { text.replace(old, new) } else { text }).unwrap();
        copies.push(copy);
    }
    build(&copies, &vulkan_target::options()).unwrap_err()[0].to_string()
}

#[test]
fn geometry_and_tessellation_draw_what_their_own_spirv_draws() {
    let mut without_geometry = files("divided");
    without_geometry.retain(|path| cases::name(path) != "divided.geom");
    for paths in [files("grown"), files("divided"), without_geometry] {
        for flavor in Flavor::ALL {
            let shaders: Vec<_> = Shader::compile_all(&paths, flavor).into_iter().map(Result::unwrap).collect();
            let program = shader::translate(&shaders, &vulkan_target::options()).unwrap();
            vulkan_target::modules(&program).unwrap().into_iter().try_for_each(vulkan_target::check).unwrap();
            let outcome = render::compare_spirv(Setup::on(Platform::Native), &shaders, &program);
            assert_eq!(outcome, Ok(Agreement::Marked), "{paths:?} as {flavor}");
        }
    }
}

/// No driver of the tests has mesh shaders or ray tracing, so what they do is counted instead.
#[test]
fn mesh_and_ray_tracing_stages_are_valid_and_keep_their_effects() {
    use Op::*;
    let effects = |words: &[u32]| {
        let module = rspirv::dr::load_words(words).unwrap();
        let code = module.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.instructions);
        let has_effect = |op: &Op| {
            matches!(op, ControlBarrier | AtomicIAdd | ImageWrite | EmitMeshTasksEXT | SetMeshOutputsEXT | TraceRayKHR)
                || matches!(op, ExecuteCallableKHR | ReportIntersectionKHR | IgnoreIntersectionKHR | TerminateRayKHR)
        };
        code.map(|instruction| instruction.class.opcode).filter(has_effect).collect::<Vec<_>>()
    };
    for stem in ["meshlets", "traced"] {
        let program = validated(stem);
        let originals = Shader::compile_all(&files(stem), Flavor { minor: 5, ..Flavor::PLAIN });
        for (original, module) in
            originals.into_iter().map(Result::unwrap).zip(vulkan_target::modules(&program).unwrap())
        {
            assert_eq!(effects(&module.words), effects(&original.spirv), "{}", original.path.display());
        }
    }
    let stages = Vec::from_iter(validated("slang_rays").interface.entry_points.iter().map(|entry| entry.stage));
    assert_eq!(stages, [Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
}

#[test]
fn each_stage_asks_for_its_feature() {
    let wanted = [
        ("grown", "geometryShader"),
        ("divided", "tessellationShader"),
        ("meshlets", "meshShader"),
        ("meshlets", "taskShader"),
        ("traced", "rayTracingPipeline"),
    ];
    for (stem, feature) in wanted {
        let program = validated(stem);
        let modules = vulkan_target::modules(&program).unwrap();
        assert!(modules.iter().any(|module| module.features.contains(&feature)), "{stem} lacks {feature}");
    }
}

#[test]
fn the_other_targets_refuse_them_and_name_the_way_out() {
    for stem in ["grown", "divided", "meshlets", "traced", "slang_rays"] {
        let program = build(&files(stem), &shader::all_targets()).unwrap();
        for entry in program.interface.entry_points.iter().filter(|entry| !entry.stage.is_portable()) {
            let code = &program.code[entry.module];
            for refusal in [shader::wgsl(code).err(), shader::msl(code).err()] {
                let refusal = refusal.expect("a refusal").to_string();
                assert!(refusal.starts_with("refused") && refusal.contains("targets = [\"spirv\"]"), "{refusal}");
            }
        }
    }
}

#[test]
fn a_stage_must_read_what_the_one_before_it_writes() {
    let edits = [
        ("grown.vert", "location = 2) out", "location = 4) out", "the geometry stage reads `turn"),
        ("grown.geom", "location = 3) out", "location = 4) out", "which the geometry stage never writes"),
        ("divided.tesc", "location = 1) out", "location = 7) out", "the tessellation evaluation stage reads `mixed`"),
        ("divided.frag", "in vec4 shade", "flat in ivec4 shade", "not the type that is written"),
        ("meshlets.frag", "perprimitiveEXT in", "in", "is written for each primitive"),
        ("traced.rmiss", "binding = 2", "binding = 1", "binding 1"),
    ];
    for (file, old, new, expected) in edits {
        let error = error_after_edit(file, old, new);
        assert!(error.contains(expected), "{file}: {error}");
    }
}
