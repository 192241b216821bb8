//! OpenGL's GLSL with the rest of a package: includes, defines, variants, the cache, `prebuilt` and hot reload.

use crate::assert_has;
use crate::project::{Project, run};

const VERTEX: &str = "#version 120
#include \"shared.glsl\"
attribute vec3 position;
varying vec2 uv;
void main() { uv = position.xy * gain; gl_Position = vec4(position, 1.0); }
";

const FRAGMENT: &str = "#version 120
#include \"shared.glsl\"
uniform vec3 tint = vec3(0.25, 0.5, LAST);
varying vec2 uv;
void main() {
    gl_FragColor = vec4(tint * gain, uv.x + gl_FragCoord.y);
#ifdef LOUD
    gl_FragColor *= 7001.0;
#endif
}
";

const APP: &str = r#"
mod a { shaderx::include_shader!("shaders/a"); }

fn main() {
    let uniforms = a::Uniforms::default();
    let target = a::RenderTarget { height: 480.0, ..Default::default() };
    println!("{:?} {:?} {:?}", uniforms.gain, uniforms.tint, target.height);
    if std::env::var_os("SHADERX_GLSLC").is_some() {
        return;
    }
    let mut watcher = shaderx::reload::Watcher::new(a::Variant { loud: true }.program()).unwrap();
    let source = std::fs::read_to_string("shaders/a.fs").unwrap();
    for text in [source.replace("7001", "7002"), source.replace("varying", "uniform float more; varying")] {
        std::fs::write("saving", text).unwrap();
        std::fs::rename("saving", "shaders/a.fs").unwrap();
        match watcher.wait(std::time::Duration::from_secs(60)).unwrap() {
            Ok(program) => println!("reloaded {:?}", program.modules[1].wgsl),
            Err(held_back) => println!("{:?}", held_back.to_string()),
        }
    }
}"#;

const SETTINGS: &str =
    "glsl = \"opengl\"\ninclude-dirs = [\"common\"]\ndefines.LAST = 2\nvariants.LOUD = [false, true]";

fn project(name: &'static str, settings: &str) -> Project {
    let files = [
        ("src/main.rs", APP),
        ("shaders/a.vs", VERTEX),
        ("shaders/a.fs", FRAGMENT),
        ("common/shared.glsl", "uniform float gain = 1.5;\n"),
    ];
    Project::new(name, settings, &files)
}

#[test]
fn an_edit_or_a_setting_rebuilds_and_nothing_else_does() {
    let project = project("opengl-cache", SETTINGS);
    assert_eq!(project.build(), ["shaders/a"]);
    assert!(project.build().is_empty());
    let has = |part: &str| project.code("a", ".wgsl").iter().any(|code| code.contains(part));
    assert!(has("7001") && has("* 0.5"));

    project.edit("common/shared.glsl", "1.5", "2.5");
    assert_eq!(project.build(), ["shaders/a"]);
    project.set(&format!("{SETTINGS}\nopengl-depth = false"));
    assert_eq!(project.build(), ["shaders/a"]);
    assert!(!has("* 0.5"));
    project.set(&SETTINGS.replace("glsl = \"opengl\"", ""));
    assert_has(&project.build_errors(), &["`glsl = \"opengl\"`"]);
}

#[test]
fn an_app_gets_its_defaults_from_a_committed_copy_and_reloads() {
    let project = project("opengl-app", &format!("{SETTINGS}\nprebuilt = \"built\""));
    let command = || project.cargo_command("run --features shaderx/hot-reload");
    run(project.cargo_command("build --features shaderx/hot-reload").env("SHADERX_REFRESH", project.name)).success();
    let defaults = "1.5 [0.25, 0.5, 2.0] 480.0";
    assert_eq!(run(command().env("SHADERX_GLSLC", "no-such-program")).success().trim(), defaults);

    let output = run(&mut command()).success();
    let [_, reloaded, held_back] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert_has(reloaded, &["reloaded", "7002"]);
    assert_has(held_back, &["the layout or binding of `uniforms` has changed"]);
}
