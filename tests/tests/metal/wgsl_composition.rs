//! Includes, conditions and defines in WGSL, and the settings that change its text.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Diagnostic, Module, Options};
use shaderx_tests::kernel::Kernel;
use shaderx_tests::render::{self, Agreement};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::wgsl;
use tempfile::TempDir;

use crate::wgsl_lowering::runnable;
use crate::{bytes_of, checked_msl, translate, words_of};

pub const BUFFERS: &str = "@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;\n";

/// A folder with these files, and a job for the first. `shared` is searched, and `noise` is a library.
pub fn project(files: &[(&str, &str)], defines: &[(&str, &str)]) -> (TempDir, Job) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut job = Job::new(folder.path().join(files[0].0));
    job.include_dirs.push(folder.path().join("shared"));
    job.libraries.insert("noise".to_owned(), folder.path().join("library"));
    job.defines.extend(defines.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
    (folder, job)
}

pub fn read(files: &[(&str, &str)], defines: &[(&str, &str)]) -> Result<Module, Diagnostic> {
    let (_folder, job) = project(files, defines);
    driver::compile(&[job]).remove(0).module.map_err(|mut errors| errors.remove(0))
}

/// The first words that a kernel writes, which must be the same on wgpu and on Metal.
pub fn run(module: &Module, options: &Options, count: usize) -> (Program, Vec<u32>) {
    let program = compiler::translate(std::slice::from_ref(module), options).unwrap();
    wgsl::check(shader::wgsl(&program.code[0]).unwrap()).unwrap();
    let (spirv, buffers) = (wgsl::lowered(module).unwrap(), [bytes_of(&[0; 4]), vec![0; 4 * count]]);
    let kernel = Kernel { spirv: &spirv, program: &program, buffers, constants: &BTreeMap::new() };
    let output = kernel.run_wgsl().unwrap();
    assert_eq!(Kernel::run_msl(&[&kernel]).remove(0).unwrap(), output);
    (program, words_of(&output))
}

#[test]
fn each_file_comes_in_once() {
    let main = "#include \"buffers.wgsl\"\n#import lighting\n#import parts::shadow\n  #include <noise/perlin.wgsl>
        #import noise::perlin
        @compute @workgroup_size(1) fn main() { out[0] = light(); out[1] = shadow(); out[2] = perlin() + input[0]; }";
    let files = [
        ("main.wgsl", main),
        ("buffers.wgsl", BUFFERS),
        ("shared/lighting.wgsl", "#import base\nfn light() -> u32 { return BASE + 1; } // no line break"),
        ("shared/base.wgsl", "enable f16;\n#import lighting\nconst BASE = u32(10h);"),
        (
            "parts/shadow.wgsl",
            "#include \"../shared/base.wgsl\"\n#import main_\nfn shadow() -> u32 { return BASE * 2; }",
        ),
        ("parts/main_.wgsl", "#include \"../main.wgsl\"\r\n"),
        ("library/perlin.wgsl", "/*\n#import missing\n*/ fn perlin() -> u32 { return 3; }"),
    ];
    assert_eq!(run(&read(&files, &[]).unwrap(), &Options::default(), 3).1, [11, 20, 3]);
}

#[test]
fn conditions_choose_and_defines_have_values() {
    let main = format!(
        "{BUFFERS}#ifndef COUNT\n#define COUNT 2\n#endif
        struct Sizes {{ COUNT: u32 }}
        @compute @workgroup_size(1) fn main() {{
        #if QUALITY >= HIGH && !defined(FAST)
            out[0] = 1;
        #elif QUALITY == 1 // medium
            #ifdef FAST
                out[0] = 2;
            #else
                out[0] = 3;
            #endif
        #else
            #if 0
            #import missing
            #error not this
            #endif
            out[0] = 4;
        #endif
            var list: array<ITEM, COUNT>;
            list[COUNT - 1] = 5;
            out[1] = Sizes(COUNT).COUNT + u32(list[1]) + input[0];
            // What the shader declares is its own.
            let QUALITY = 9u;
            out[2] = QUALITY;
        }}"
    );
    let cases: [(&[_], _); 4] = [
        (&[("QUALITY", "HIGH"), ("COUNT", "3")], [1, 3, 9]),
        (&[("QUALITY", "1"), ("FAST", "")], [2, 7, 9]),
        (&[("QUALITY", "1")], [3, 7, 9]),
        (&[], [4, 7, 9]),
    ];
    for (defines, expected) in cases {
        let module = read(&[("main.wgsl", &main)], &[defines, &[("HIGH", "2"), ("ITEM", "i32")]].concat()).unwrap();
        assert_eq!(run(&module, &Options::default(), 3).1, expected, "{defines:?}");
    }
}

#[test]
fn errors_are_in_the_users_own_file() {
    let main = "\n#import part\n@fragment fn main(@location(0) x: f32) { if x > 0 { f(x); } }";
    let cases = [
        ("\nfn f(x: f32) { let y: u32 = x; }", "u32", 2, Some(20)),
        ("#ifdef NO\n\n#endif\nfn f(x: f32) { x = ; }", "expected an expression", 4, Some(20)),
        ("const A = mix(0.0, 1.0, 0.5); fn f(x: f32) { _ = missing; }", "missing", 1, Some(50)),
        ("\n\nfn f(x: f32) { _ = dpdx(x); }", "uniform control flow", 3, Some(20)),
        ("\n#import missing", "cannot find the include `missing.wgsl`", 2, None),
        ("#import a::{b, c}", "takes the name of one file", 1, None),
        ("\n#if 1\n", "no `#endif`", 2, None),
        ("#if 1 +\n#endif", "cannot read the condition", 1, None),
        ("#if 1\n#else\n#elif 1\n#endif", "comes after `#else`", 3, None),
        ("#ifdef A\n#else ifdef B\n#endif", "write `#elif`", 2, None),
        ("#endif", "has no `#if`", 1, None),
        ("#define_import_path a::b", "not a directive", 1, None),
        ("#define A 1\n#define A 2", "already defined", 2, None),
        ("#error choose a mode", "choose a mode", 1, None),
    ];
    for (part, message, line, column) in cases {
        let error = read(&[("main.wgsl", main), ("part.wgsl", part)], &[]).map_or_else(
            |error| error,
            |module| {
                compiler::translate(&[module], &Options::default()).unwrap().code.remove(0).wgsl.unwrap().unwrap_err()
            },
        );
        let location = error.location.clone().unwrap();
        assert!(error.to_string().contains(message) && location.path.ends_with("part.wgsl"), "{error}");
        assert_eq!((location.line, location.column), (Some(line), column), "{error}");
    }
}

#[test]
fn what_was_read_or_looked_for_is_a_dependency() {
    let files =
        [("main.wgsl", "#import part\n#import missing"), ("shared/part.wgsl", "#ifdef SHADERX_TARGET_MSL\n#endif")];
    let (folder, job) = project(&files, &[]);
    let outcome = driver::compile(&[job]).remove(0);
    let names: Vec<_> = outcome.dependencies.iter().map(|it| it.path.strip_prefix(&folder).unwrap()).collect();
    let expected = ["main.wgsl", "part.wgsl", "shared/part.wgsl", "missing.wgsl", "shared/missing.wgsl"];
    assert_eq!(names, expected.map(Path::new));
    assert!(outcome.asks_for_target);
}

#[test]
fn a_file_is_a_library_only_if_it_can_have_no_entry_point() {
    let kernel = "@compute @workgroup_size(1) fn main() {}";
    let cases = [
        ("fn f() -> u32 { return declared_elsewhere; } // @vertex", true),
        ("#import missing", true),
        (&format!("#ifdef NEVER\n{kernel}\n#endif"), false),
        ("#define FAST\n#import kernel", false),
    ];
    for (text, is_library) in cases {
        let (_folder, job) = project(&[("main.wgsl", text), ("kernel.wgsl", kernel)], &[]);
        assert_eq!(job.is_include_only(), is_library, "{text}");
    }
}

#[test]
fn the_setting_constants_gives_overrides_their_defaults() {
    let text = format!(
        "{BUFFERS}override plain = 1u; override required: i32; @id(7) override gain = 1.0; override on = false;
        override derived = plain * 2; override kept = plain + 1;
        @compute @workgroup_size(1) fn main() {{
            out[0] = plain + input[0]; out[1] = u32(-required); out[2] = u32(gain * 4);
            out[3] = u32(on); out[4] = derived; out[5] = kept;
        }}"
    );
    // An id that the text does not state is not the override's to the user.
    let settings = [("plain", 5.0), ("required", -3.0), ("7", 0.5), ("on", 1.0), ("derived", 8.0), ("4", 99.0)];
    let options = shader::options(|it| it.constants = settings.map(|(name, value)| (name.to_owned(), value)).into());
    let (program, output) = run(&Module::from_wgsl(&text, Path::new("shader.wgsl")).unwrap(), &options, 6);
    assert_eq!(output, [5, 3, 2, 1, 8, 6]);
    let without_default: Vec<_> = program.interface.overrides.iter().filter(|it| it.default.is_none()).collect();
    assert_eq!(without_default.iter().map(|it| &it.name).collect::<Vec<_>>(), ["kept"]);
}

/// The flipped text on wgpu draws what a shader that negates Y itself does on Vulkan.
#[test]
fn the_setting_flip_y_turns_each_vertex_stage_over() {
    let text = |sign: &str| {
        format!(
            "struct Out {{ @location(0) shade: f32, @builtin(position) at: vec4f }}
            fn corner(index: u32) -> vec4f {{ return vec4(f32(index & 1) - 0.7, {sign}(f32(index & 2) / 2 - 0.2), 0, 1); }}
            @vertex fn bare(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{ return corner(index); }}
            @vertex fn whole(@builtin(vertex_index) index: u32) -> Out {{
                if index == 0 {{ return(Out(0.5, corner(0))); }}
                return Out(1, corner(index));
            }}
            @fragment fn fill() -> @location(0) vec4f {{ return vec4(1.0); }}"
        )
    };
    let path = Path::new("shader.wgsl");
    let reference = [Shader { path: path.into(), spirv: runnable(&Module::from_wgsl(&text("-"), path).unwrap()) }];
    let flipped = translate("shader.wgsl", &text(""), &shader::options(|it| it.flip_y = true));
    wgsl::check(shader::wgsl(&flipped.code[0]).unwrap()).unwrap();
    checked_msl(&flipped);
    assert_eq!(render::compare(&reference, &flipped), Ok(Agreement::Marked));
    assert!(render::compare(&reference, &translate("shader.wgsl", &text(""), &Options::default())).is_err());
}
