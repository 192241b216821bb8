use crate::project::Project;
use crate::{assert_has, storing_value};

/// Saves files as an editor would, and prints what comes of each.
const APP: &str = r##"
mod a { shaderx::include_shader!("shaders/a"); }

fn main() {
    let mut watcher = shaderx::reload::Watcher::new(a::Variant { loud: true }.program()).unwrap();
    let source = std::fs::read_to_string("shaders/a.comp").unwrap();
    let edits = [
        ("common/value.glsl", "#define VALUE (7002u * LOUD)".to_owned()),
        ("shaders/a.comp", source.replace("= VALUE", "= nope")),
        ("shaders/a.comp", source.replace("uint word;", "uint first, word;")),
        ("shaders/a.comp", source.replace("binding = 0", "binding = 1")),
        ("shaders/a.comp", source.clone()),
        ("shaders/value.glsl", "#define VALUE 7003u".to_owned()),
    ];
    for (path, text) in edits {
        std::fs::write("saving", text).unwrap();
        std::fs::rename("saving", path).unwrap();
        match watcher.wait(std::time::Duration::from_secs(60)).unwrap() {
            Ok(program) => println!("reloaded {:?}", program.modules[0]),
            Err(held_back) => println!("{:?}", held_back.to_string()),
        }
    }
}"##;

#[test]
fn a_running_app_gets_new_code_unless_it_would_not_fit() {
    let files = [
        ("src/main.rs", APP),
        ("shaders/a.comp", &storing_value("#include \"value.glsl\"")),
        ("common/value.glsl", "#define VALUE 7001u"),
    ];
    let project = Project::new("reloads", "include-dirs = [\"common\"]\nvariants.LOUD = [false, true]", &files);
    let output = project.cargo("run --features shaderx/hot-reload").success();
    let expected: [&[&str]; 6] = [
        &["reloaded Module { wgsl: Some(", "7002", "msl: Some("],
        &["is not reloaded", "a.comp:4: `nope`"],
        &["is not reloaded", "the layout or binding of `B` has changed"],
        &["is not reloaded", "the layout or binding of `B` has changed"],
        &["reloaded Module", "7002"],
        &["reloaded Module", "7003"],
    ];
    assert_eq!(output.lines().count(), expected.len());
    output.lines().zip(expected).for_each(|(line, parts)| assert_has(line, parts));
}

/// Chooses a pair from each new version, as it would from `PROGRAM`.
const PAIRING_APP: &str = r#"
mod a { shaderx::include_shader!("shaders/a"); }

fn main() {
    let mut watcher = shaderx::reload::Watcher::new(a::PROGRAM).unwrap();
    let source = std::fs::read_to_string("shaders/a.wgsl").unwrap();
    for text in [source.replace("7001", "7002"), source.replace("(0) shade", "(1) shade")] {
        std::fs::write("saving", text).unwrap();
        std::fs::rename("saving", "shaders/a.wgsl").unwrap();
        match watcher.wait(std::time::Duration::from_secs(60)).unwrap() {
            Ok(program) => println!("{:?}", program.with(a::FIRST).with(a::FRAGMENT).modules[0].wgsl),
            Err(held_back) => println!("{:?}", held_back.to_string()),
        }
    }
}"#;

#[test]
fn a_reloaded_program_keeps_its_pairs() {
    let shader = "struct A { @builtin(position) p: vec4f, @location(0) v: f32 }
        struct B { @builtin(position) p: vec4f, @location(1) v: f32 }
        @vertex fn first() -> A { return A(); }
        @vertex fn second() -> B { return B(); }
        @fragment fn fs(@location(0) shade: f32) -> @location(0) vec4f { return vec4f(shade * 7001); }";
    let project = Project::new("reloads_pairs", "", &[("src/main.rs", PAIRING_APP), ("shaders/a.wgsl", shader)]);
    let output = project.cargo("run --features shaderx/hot-reload").success();
    let [reloaded, held_back] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert_has(reloaded, &["7002"]);
    assert_has(held_back, &["`fs` no longer fits `first`"]);
}
