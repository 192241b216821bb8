//! Each program in `cases/opengl` must draw what Mesa's OpenGL draws of its unchanged source.

use std::env;

use shaderx::compiler::Options;
use shaderx::compiler::model::Program;
use shaderx_tests::gpu::opengl::Surface;
use shaderx_tests::gpu::{Platform, Workload};
use shaderx_tests::opengl::{self, Source};
use shaderx_tests::render::Agreement;
use shaderx_tests::tools::parallel_map;
use shaderx_tests::{shader, spirv, verdict};

use crate::{cases, read_with};

/// Checks each program whose name has the text of `CASE`, and lists those that fail.
fn check_cases(check: impl Fn(&[Vec<Source>]) -> Vec<Result<(), String>>) {
    let (filter, partners) = (env::var("CASE").unwrap_or_default(), tempfile::tempdir().unwrap());
    let mut paths = opengl::files(&cases());
    paths.retain(|path| path.file_name().unwrap().to_str().unwrap().contains(&filter));
    let programs = opengl::programs(Source::read_all(&paths), partners.path());
    let mut failures = Vec::new();
    for (sources, outcome) in programs.iter().zip(check(&programs)) {
        failures.extend(outcome.err().map(|error| format!("{}: {error}", sources[0].path.display())));
    }
    assert!(!programs.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

fn agrees(sources: &[Source], options: &Options, surface: Surface) -> Result<(), String> {
    match opengl::compare(sources, &opengl::translate(sources, options)?, surface)? {
        Agreement::Marked => Ok(()),
        Agreement::Blank => Err("it draws nothing".to_owned()),
    }
}

#[test]
fn the_cases_draw_what_mesa_draws_in_a_window() {
    check_cases(|programs| parallel_map(programs, |sources| agrees(sources, &Options::default(), Surface::Window)));
}

#[test]
fn with_flip_y_they_leave_in_a_texture_what_mesa_leaves() {
    let options = shader::options(|options| options.flip_y = true);
    check_cases(|programs| parallel_map(programs, |sources| agrees(sources, &options, Surface::Texture)));
}

#[test]
fn the_cases_are_valid_on_both_targets_and_after_each_pass() {
    check_cases(|programs| {
        let translated = parallel_map(programs, |sources| -> Result<Program, String> {
            spirv::validate_passes(&sources[0].module.clone()?, &Options::default())?;
            Ok(opengl::translate(sources, &Options::default())?)
        });
        let codes: Vec<_> = translated.iter().flatten().flat_map(|program| &program.code).map(Ok).collect();
        let mut verdicts = verdict::judge(&codes).into_iter();
        let judge = |program: &Result<Program, String>| {
            let own: Vec<_> = verdicts.by_ref().take(program.clone()?.code.len()).collect();
            own.into_iter().flat_map(|verdict| verdict.into_values()).try_for_each(|outcome| Ok(outcome?))
        };
        translated.iter().map(judge).collect()
    });
}

const VERTEX: &str = "attribute vec4 position; void main() { gl_Position = position; }";

#[test]
fn without_the_depth_mapping_a_shader_draws_what_one_that_undoes_it_draws_on_mesa() {
    let fragment = "void main() { gl_FragColor = vec4(gl_FragCoord.z); }";
    let from_minus_one = VERTEX.replace("}", "gl_Position.z = 2.0 * position.z - position.w; }");
    let (reference, _folder) = read_with(&[("a.vert", &from_minus_one), ("a.frag", fragment)], |_| {});
    let (sources, _folder) = read_with(&[("a.vert", VERTEX), ("a.frag", fragment)], |job| job.depth_from_zero = true);
    let program = opengl::translate(&sources, &Options::default()).unwrap();
    assert_eq!(opengl::compare(&reference, &program, Surface::Window), Ok(Agreement::Marked));
    assert!(opengl::compare(&sources, &program, Surface::Window).is_err(), "the judge must notice the depth");
}

/// WebGL promises this and OpenGL does not, so Mesa draws a shader that says what is meant.
#[test]
fn variables_start_as_zero_each_time_they_are_declared() {
    let fragment = "precision highp float;
        struct Sum { float total; vec2 parts[2]; };
        float global;
        void add_one(out float total) { total += 1.0; }
        void main() {
            vec4 color;
            for (int i; i < 3; i++) {
                float fresh, array[2], copy = fresh;
                Sum sum;
                fresh += 1.0; array[1] += 2.0; sum.parts[1].y += 3.0; global += 4.0;
                float result;
                add_one(result);
                add_one(result);
                color += vec4(fresh + copy, array[1], sum.parts[1].y + result, global);
            }
            gl_FragColor = color;
        }";
    let meant = "void main() { gl_FragColor = vec4(3.0, 6.0, 12.0, 24.0); }";
    let (reference, _folder) = read_with(&[("a.vert", VERTEX), ("a.frag", meant)], |_| {});
    let (sources, _folder) = read_with(&[("a.vert", VERTEX), ("a.frag", fragment)], |_| {});
    let program = opengl::translate(&sources, &Options::default()).unwrap();
    assert_eq!(opengl::compare(&reference, &program, Surface::Window), Ok(Agreement::Marked));
}

/// Mesa numbers subroutines as it likes, unless each has an index.
#[test]
fn subroutines_without_an_index_are_numbered_in_the_order_of_the_source() {
    let fragment = "#version 430
        subroutine void Adjust(inout vec4 color);
        subroutine float Level();
        subroutine uniform Adjust adjust;
        subroutine uniform Level level;
        out vec4 color;
        subroutine(Level) float low() { return 1.0; }
        void main() { color = vec4(level()); adjust(color); }
        layout(index = 1) subroutine(Adjust) void negate(inout vec4 color) { color = -color; }
        subroutine(Level) float high() { return 5.0; }
        subroutine(Adjust) void twice(inout vec4 color) { color *= 2.0; }";
    let (sources, _folder) = read_with(&[("a.vert", VERTEX), ("a.frag", fragment)], |_| {});
    // Loads Mesa before wgpu, as every other test here does.
    opengl::link_on_mesa(&sources[..1]).unwrap();
    let program = opengl::translate(&sources, &Options::default()).unwrap();
    for (numbers, expected) in [([1_u32, 0], -1.0), ([3, 0], 2.0), ([1, 2], -5.0), ([3, 2], 10.0)] {
        let mut workload = Workload::new(&program.interface, &[0, 1], &[&[], &[]]).unwrap();
        workload.set_buffer(0, bytemuck::cast_slice(&[numbers, [0; 2]]));
        let picture = Platform::Native.run_wgsl(&workload, &program).unwrap();
        let values: Vec<f32> = bytemuck::pod_collect_to_vec(&picture.colors[&0]);
        assert!(
            values.contains(&expected) && values.iter().all(|&value| value == expected || value == 0.0),
            "{numbers:?}"
        );
    }
}
