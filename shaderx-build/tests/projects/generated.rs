//! `Builder::source`.

use shaderx_build::Builder;

use crate::project::Project;
use crate::{WGSL, assert_has, storing_value};

#[test]
fn generated_files_and_saved_ones_include_each_other() {
    let files = [
        ("shaders/saved.comp", &*storing_value("#include \"table.glsl\"")),
        ("shaders/tiled.wgsl", &format!("#import shared\n{}", WGSL.replace("7001u", "SHARED"))),
        ("common/value.h", "#define VALUE 7004u"),
    ];
    let project = Project::new("includes", "include-dirs = [\"made\"]", &files);
    let hlsl = "#include \"../common/value.h\"\nRWStructuredBuffer<uint> word;\n\
        [numthreads(1, 1, 1)] void main() { word[0] = VALUE; }";
    let builder = |value: u32| {
        Builder::new()
            .source("shaders/table.glsl", format!("#define VALUE {value}u"))
            .source("made/shared.wgsl", "const SHARED = 7003u;")
            .source("./made/kernel.hlsl", hlsl)
    };
    assert_eq!(project.build_with(builder(7002)).unwrap().compiled, ["made/kernel", "shaders/saved", "shaders/tiled"]);
    for (program, value) in [("saved", "7002"), ("tiled", "7003"), ("kernel", "7004")] {
        assert_has(&project.code(program, ".wgsl").concat(), &[value]);
    }
    assert!(project.build_with(builder(7002)).unwrap().compiled.is_empty());
    assert_eq!(project.build_with(builder(7005)).unwrap().compiled, ["shaders/saved"]);
    assert_has(&project.code("saved", ".wgsl").concat(), &["7005"]);

    let without_table = Builder::new().source("made/shared.wgsl", "const SHARED = 7003u;");
    assert_has(&project.build_with(without_table).unwrap_err().to_string(), &["cannot find the include `table.glsl`"]);
}

#[test]
fn a_mistake_in_a_generated_source_is_shown() {
    let project = Project::new("mistakes", "", &[("shaders/a.wgsl", WGSL)]);
    let errors =
        |path: &str, text: &str| project.build_with(Builder::new().source(path, text)).unwrap_err().to_string();
    assert_has(&errors("b.wgsl", &WGSL.replace("7001u", "nope")), &["sources/b.wgsl:2", "word = nope;"]);
    assert_has(&errors("shaders/a.wgsl", WGSL), &["`shaders/a.wgsl`, and so has a file"]);
    for outside in ["../b.wgsl", "/b.wgsl", ""] {
        assert_has(&errors(outside, WGSL), &["is not inside the package"]);
    }
    assert_eq!(project.read("shaders/a.wgsl"), WGSL);
}

const BUILD_SCRIPT: &str = r##"fn main() {
    let text = "#import value\n@group(0) @binding(0) var<storage, read_write> word: u32;
        @compute @workgroup_size(1) fn main() { word = VALUE * SCALE; }";
    shaderx_build::Builder::new().source("made.wgsl", text).variant("SCALE", [1, 3]).build();
}"##;

const APP: &str = r#"
mod made { shaderx::include_shader!("made.wgsl"); }

fn main() {
    let program = made::Variant::ALL[1].program();
    println!("{}", program.modules[0].wgsl.unwrap());
    if std::env::args().len() > 1 {
        let mut watcher = shaderx::reload::Watcher::new(program).unwrap();
        std::fs::write("saving", "const VALUE = 7002u;").unwrap();
        std::fs::rename("saving", "value.wgsl").unwrap();
        println!("{:?}", watcher.wait(std::time::Duration::from_secs(60)).unwrap().unwrap().modules[0].wgsl);
    }
}"#;

#[test]
fn an_app_needs_no_shader_file() {
    let files = [("build.rs", BUILD_SCRIPT), ("src/main.rs", APP), ("value.wgsl", "const VALUE = 7001u;")];
    let project = Project::new("generates", "", &files);
    assert_has(&project.cargo("run --features shaderx/hot-reload").success(), &["7001u", "VALUE * 3"]);
    let again = project.cargo("run -v --features shaderx/hot-reload -- reload");
    assert_has(&again.stderr, &["Fresh generates"]);
    assert_has(&again.success(), &["7002u"]);
}
